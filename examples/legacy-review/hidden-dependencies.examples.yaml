examples:
  - name: a singleton and the clock decide a fee
    files:
      src/Fees.java: |
        class Fees {
            long lateFee(long dueMillis) {
                long days = (System.currentTimeMillis() - dueMillis) / 86_400_000L;
                return Math.max(days, 0) * Settings.getInstance().dailyFee();
            }
        }
    expect:
      explicit: {status: fail, at: [src/Fees.java:3, src/Fees.java:4]}

  - name: the clock is only a default
    files:
      lib/fees.php: |
        <?php
        function late_fee(int $due, int $daily, ?int $now = null) {
            $now = $now ?? time();
            return max(intdiv($now - $due, 86400), 0) * $daily;
        }
    expect:
      explicit: {status: pass, at: [lib/fees.php:3]}

  - name: everything is passed in
    files:
      src/Fees.java: |
        class Fees {
            long lateFee(long days, long dailyFee) {
                return Math.max(days, 0) * dailyFee;
            }
        }
    expect:
      explicit: {status: pass, at: []}
