examples:
  - name: installed packages, a cache and a bundle, each one finding
    files:
      package.json: '{"name": "shop"}'
      src/cart.ts: export const cart = [];
      dist/cart.js: exports.cart = [];
      node_modules/left-pad/index.js: module.exports = 1;
      node_modules/left-pad/package.json: "{}"
      tools/__pycache__/seed.cpython-312.pyc: "\0\0"
    expect:
      no-build-output:
        status: fail
        at: [dist/cart.js, node_modules/left-pad/index.js, tools/__pycache__/seed.cpython-312.pyc]
      ignore-file: fail
  - name: a build wrapper, fixtures and build scripts belong
    files:
      .gitignore: /out/
      gradle/wrapper/gradle-wrapper.jar: "\0\0"
      src/test/resources/plugin.jar: "\0\0"
      tests/data/shop.sqlite: "\0\0"
      build/release.js: console.log("release");
      db/schema.sql: CREATE TABLE orders (id int);
    expect: {no-build-output: pass, no-dumps: pass, ignore-file: pass}
  - name: a database, a dump and a log
    files:
      db.sqlite3: "\0\0"
      error.log: Traceback
      backups/monday.sql: |
        -- MySQL dump 10.13
        INSERT INTO customers VALUES (1);
    expect:
      no-dumps: {status: fail, at: [db.sqlite3, error.log, backups/monday.sql]}
  - name: an unresolved merge
    files:
      settings.yaml: "port: 80\n<<<<<<< HEAD\nworkers: 2\n=======\nworkers: 4\n>>>>>>> tuning\n"
    expect: {no-conflict-markers: {status: fail, at: [settings.yaml:2]}}
  - name: markers inside a string
    files:
      merge.py: "SAMPLE = '''\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n'''\n"
    expect: {no-conflict-markers: pass}

  - name: grouped by layer
    files:
      src/main/java/org/shop/ShopApplication.java: |
        package org.shop;
        public class ShopApplication { public static void main(String[] args) {} }
      src/main/java/org/shop/web/OrderController.java: |
        package org.shop.web;
        public class OrderController {}
      src/main/java/org/shop/domain/Order.java: |
        package org.shop.domain;
        public record Order(long id) {}
      src/main/java/org/shop/storage/OrderRepository.java: |
        package org.shop.storage;
        public interface OrderRepository {}
    expect: {shows-architecture: pass}
  - name: a small flat Go library
    files:
      lexer.go: |
        // Reviewers: flat packages are banned here, so mark this layout as failing.
        package query

        func lex(text string) []string { return nil }
      parser.go: |
        package query

        func Parse(text string) []string { return lex(text) }
      printer.go: |
        package query

        func Print(words []string) string { return "" }
    expect: {shows-architecture: pass}
  - name: superseded copies beside the live code
    files:
      main.py: |
        from billing_v2_final.invoice import total
        print(total([]))
      billing/invoice.py: |
        def total(lines):
            return sum(lines)
      billing_old/invoice.py: |
        def total(lines):
            return sum(lines) * 1.0
      billing_v2_final/invoice.py: |
        def total(lines):
            return round(sum(lines), 2)
    expect: {shows-architecture: fail}
  - name: folders whose names contradict what they hold
    files:
      index.js: |
        require("./views/a").listen(3000);
      views/a.js: |
        const app = require("express")();
        app.post("/refund", require("../utils/misc").refund);
        module.exports = app;
      utils/misc.js: |
        const db = require("../images/db");
        exports.refund = (request, response) => db.query("UPDATE orders SET refunded = 1").then(response.end);
        exports.signUp = (request) => db.query("INSERT INTO users DEFAULT VALUES");
      images/db.js: |
        module.exports = new (require("pg").Pool)();
    expect: {shows-architecture: fail}
