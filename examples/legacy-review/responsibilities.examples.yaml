examples:
  - name: pricing, storage and rendering in one function
    files:
      lib/orders.php: |
        <?php
        function close_order(PDO $db, array $order) {
            $total = $order['net'] > 100 ? $order['net'] * 0.9 : $order['net'];
            $db->prepare('UPDATE orders SET total = ? WHERE id = ?')->execute([$total, $order['id']]);
            echo "<table><tr><td>Total</td><td>$total</td></tr></table>";
        }
    expect: {one-job: fail}

  - name: several steps of one calculation
    files:
      lib/orders.php: |
        <?php
        function order_total(array $order, float $rate) {
            $net = array_sum(array_column($order['lines'], 'price'));
            $net = $net > 100 ? $net * 0.9 : $net;
            return round($net * (1 + $rate), 2);
        }
    expect: {one-job: pass}

  - name: a script in another language
    files:
      report.py: |
        print("total")
    expect: {one-job: not_applicable}
