examples:
  - name: no findings
    files:
      shop/prices.py: |
        def total(lines):
            return sum(lines)
    expect: {risky-code-tested: not_applicable}
  - name: a test imports the risky file
    files:
      shop/orders.py: &orders |
        def find(connection, customer):
            return connection.execute(f"SELECT * FROM orders WHERE customer = '{customer}'").fetchall()
      tests/test_search.py: |
        from shop.orders import find

        def test_finds_nothing(connection):
            assert find(connection, "nobody") == []
    expect: {risky-code-tested: {status: pass, at: []}}

  - name: a test reaches it through its caller
    files:
      shop/orders.py: *orders
      shop/report.py: &report |
        from shop import orders

        def summary(connection, customer):
            return f"{len(orders.find(connection, customer))} orders"
      tests/test_report.py: |
        from shop.report import summary

        def test_summary(connection):
            assert summary(connection, "nobody") == "0 orders"
    expect: {risky-code-tested: {status: pass, at: [shop/orders.py:2]}}
  - name: the only test on that path replaces it
    files:
      shop/orders.py: *orders
      shop/report.py: *report
      tests/test_report.py: |
        from shop.report import summary

        def test_summary(monkeypatch):
            monkeypatch.setattr("shop.report.orders.find", lambda *_: [])
            assert summary(None, "nobody") == "0 orders"
    expect: {risky-code-tested: {status: fail, at: [shop/orders.py:2]}}
  - name: a test calls the route that leads to it
    files:
      src/archive.js: &archive |
        const { execSync } = require("child_process");
        exports.pack = (folder) => execSync(`tar cz ${folder}`);
      src/app.js: &app |
        const app = require("express")();
        const archive = require("./archive");
        app.get("/health", (request, response) => response.end());
        app.get("/download", (request, response) => response.send(archive.pack(request.query.folder)));
        module.exports = app;
      test/app.test.js: |
        const app = require("../src/app");
        test("answers", () => request(app).get("/download?folder=src").expect(200));
    expect: {risky-code-tested: {status: pass, at: [src/archive.js:2]}}
  - name: the test calls another route
    files:
      src/archive.js: *archive
      src/app.js: *app
      test/app.test.js: |
        const app = require("../src/app");
        test("answers", () => request(app).get("/health").expect(200));
    expect: {risky-code-tested: {status: fail, at: [src/archive.js:2]}}
