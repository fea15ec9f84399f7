python:
  sql-injection/no-built-sql:
    - |
      def get_product(product_id):
          conn = get_db()
          c = conn.cursor()
          c.execute("SELECT * FROM products WHERE id=" + str(product_id))
          return c.fetchone()
    - |
      def rename(self, old, new):
          stmt = (
              f"UPDATE tags SET name = '{new}' "
              f"WHERE name = '{old}'"
          )
          with self.engine.begin() as connection:
              connection.execute(sa.text(stmt))
    - |
      def near(city):
          return Shop.objects.extra(where=["city = '%s'" % city])
  command-injection/no-built-commands:
    - |
      import os
      def backup(db_name):
          return os.popen("mysqldump {0}".format(db_name)).read()
    - |
      import subprocess as sub
      def nslookup(domain):
          out = sub.check_output(
              args=f"nslookup {domain}", shell=True, text=True
          )
          return out
  unsafe-deserialisation/trusted-input-only:
    - |
      import _pickle
      def session(cookie):
          raw = base64.b64decode(cookie)
          return _pickle.loads(raw)
  input-validation/targets-confined:
    - |
      from flask import request, send_file
      def report():
          return send_file(f"/srv/reports/{request.values['id']}.pdf")
    - |
      import urllib.request
      def image(request):
          src = request.POST["src"]
          return urllib.request.urlopen(src, timeout=1).read()
  access-control/changes-authorised:
    - |
      @router.put(
          "/items/{item_id}",
          response_model=Item,
      )
      async def update_item(item_id: int, item: Item): ...
  cryptography/tls-verified:
    - |
      import aiohttp
      async def get(u):
          async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=False)) as s:
              return await s.get(u)
    - |
      import requests
      def get(u):
          options = dict(verify=False, timeout=3)
          return requests.get(u, **options)
  cryptography/strong-secrets:
    - |
      import hashlib
      def check(user, pwd):
          return user.pwd == hashlib.new("sha1", pwd.encode()).hexdigest()
  output-escaping/no-raw-html:
    - |
      from markupsafe import Markup
      def nl2br(text):
          return Markup(text.replace("\n", "<br>"))
  error-handling/no-swallowed-errors:
    - |
      class Job:
          def stop(self):
              try:
                  self.process.kill()
              except Exception as e:
                  pass
  error-handling/broad-catches-justified:
    - |
      def balance(user):
          try:
              return bank.balance(user)
          except:
              print("oops")
              return 0
  timeouts-and-retries/calls-have-timeouts:
    - |
      from requests import get as http_get
      def weather(city):
          return http_get(API,
                          params={"q": city}).json()
  timeouts-and-retries/retries-bounded:
    - |
      def upload(blob):
          try:
              return bucket.put(blob)
          except Exception:
              time.sleep(1)
              return upload(blob)
  resource-cleanup/released:
    - |
      def words(path):
          for line in open(path):
              yield line
  transactions/atomic-writes:
    - |
      def transfer(cur, a, b):
          cur.execute("UPDATE accounts SET n = n - 1 WHERE id = %s", (a,))
          cur.execute("UPDATE accounts SET n = n + 1 WHERE id = %s", (b,))
  configuration/debug-off:
    - |
      from fastapi import FastAPI
      api = FastAPI(title="shop", debug=True)
  configuration/no-wired-hosts:
    - |
      PAYMENTS_URL = "http://payments:8080/v1"
  logging/no-sensitive-data:
    - |
      def connect(cfg):
          print("using key " + cfg["aws_secret_access_key"])
  schema-migrations/data-kept:
    - |
      --- migrations/0004_remove_note.py
      from django.db import migrations
      class Migration(migrations.Migration):
          operations = [migrations.DeleteModel(name="Note")]
  llm-output-handling/output-validated:
    - |
      import openai
      def tags(text):
          r = openai.ChatCompletion.create(model="m", messages=text)
          return json.loads(r["choices"][0]["message"]["content"])
  shared-state/no-mutable-defaults:
    - |
      from collections import defaultdict
      def index(rows, by=defaultdict(list)):
          return by
  test-assertions/no-always-true:
    - |
      def test_import_planted():
          load()
          assert 1 == 1
javascript:
  sql-injection/no-built-sql:
    - |
      exports.search = function (req, res) {
        let sql = 'SELECT * FROM products WHERE name LIKE "%';
        sql += req.query.q;
        sql += '%"';
        db.all(sql, (err, rows) => res.json(rows));
      };
  command-injection/no-built-commands:
    - |
      var exec = require("child_process").exec;
      function ping(req) { exec("ping -c 2 " + req.body.address, function (err, out) {}); }
  command-injection/no-dynamic-code:
    - |
      function later(code) { setTimeout("run(" + code + ")", 10); }
  input-validation/targets-confined:
    - |
      const { promises: fsp } = require("fs");
      async function remove(req) { await fsp.unlink("uploads/" + req.body.file); }
  access-control/changes-authorised:
    - |
      fastify.route({ method: "POST", url: "/admin/reset", handler: reset });
  cryptography/tls-verified:
    - |
      const mailer = nodemailer.createTransport({ host, tls: { "rejectUnauthorized": false } });
  cryptography/strong-secrets:
    - |
      function invite(team) { team.inviteCode = Math.random().toString(36).substring(7); }
  output-escaping/no-raw-html:
    - |
      function rows(items) { table.innerHTML = items.map((i) => `<tr><td>${i.name}</td></tr>`).join(""); }
    - |
      --- views/profile.pug
      p!= user.bio
  error-handling/no-swallowed-errors:
    - |
      function parse(s) {
        let out;
        try { out = JSON.parse(s) }
        catch (_) {}
        return out;
      }
  error-handling/broad-catches-justified:
    - |
      function store(doc) { return db.put(doc).catch((err) => console.error(err)); }
  timeouts-and-retries/calls-have-timeouts:
    - |
      const https = require("https");
      function get(url, cb) { https.get(url, (res) => cb(res)); }
  configuration/no-personal-paths:
    - |
      const CERT = "C:\\Users\\dmitri\\certs\\key.pem";
  logging/no-sensitive-data:
    - |
      function register({ email, password }) { logger.info("new user", { email, password }); }
  test-isolation/no-focused-tests:
    - |
      it
        .only("planted", async function () { assert(await f()); });
typescript:
  sql-injection/no-built-sql:
    - |
      export class Stats {
        top(table: string, since: string) {
          return this.dataSource.query(
            "SELECT * FROM " + table + " WHERE at > '" + since + "'",
          );
        }
      }
  command-injection/no-built-commands:
    - |
      import child from "node:child_process";
      export function open(url: string): void { child.exec(["xdg-open", url].join(" ")); }
  input-validation/targets-confined:
    - |
      import got from "got";
      app.get("/unfurl", async (c) => c.text(await got(c.req.query("u")).text()));
  access-control/identity-from-session:
    - |
      export const guard = (req: Request) => req.headers["x-user-role"] === "admin";
  cryptography/strong-secrets:
    - |
      import * as crypto from "crypto";
      export const hashPassword = (plain: string) => crypto.createHash("sha256").update(plain).digest("hex");
  error-handling/no-swallowed-errors:
    - |
      export const fire = (): void => { void track().catch(() => undefined); try { beacon(); } catch {} };
  timeouts-and-retries/calls-have-timeouts:
    - |
      import axios from "axios";
      export const user = async (id: string) => (await axios.get<User>(`/users/${id}`, { params: { full: 1 } })).data;
  resource-cleanup/released:
    - |
      export async function tx(pool: Pool) {
        const c = await pool.connect();
        await c.query("SELECT 1");
        c.release();
      }
  llm-isolation/calls-contained:
    - |
      import { GoogleGenAI } from "@google/genai";
      export const ask = (contents: string) => new GoogleGenAI({}).models.generateContent({ model: "m", contents });
  import-cycles/no-cycles:
    - |
      --- feature/index.ts
      export * from "./service.js";
      export const NAME = "feature";
      --- feature/service.ts
      import { NAME } from "./index.js";
      export const label = NAME + "!";
  test-isolation/no-focused-tests:
    - |
      describe.only("planted", () => { test("x", () => { expect(f()).toBe(1); }); });
go:
  sql-injection/no-built-sql:
    - |
      import "fmt"
      func (r *repo) remove(id string) error {
          _, err := r.conn.Exec(fmt.Sprintf(
              "delete from carts where id = %v", id))
          return err
      }
  command-injection/no-built-commands:
    - |
      import "os/exec"
      import "fmt"
      func dump(db string) ([]byte, error) { return exec.Command("cmd", "/C", fmt.Sprintf("dump %s", db)).CombinedOutput() }
  input-validation/targets-confined:
    - |
      import "net/http"
      import "github.com/gorilla/mux"
      func file(w http.ResponseWriter, req *http.Request) {
          vars := mux.Vars(req)
          http.ServeFile(w, req, "data/"+vars["name"])
      }
  access-control/changes-authorised:
    - |
      func mount() { http.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) { if r.Method == "POST" { create(r) } }) }
  cryptography/tls-verified:
    - |
      import "crypto/tls"
      func dial(addr string) {
          cfg := new(tls.Config)
          cfg.InsecureSkipVerify = true
          tls.Dial("tcp", addr, cfg)
      }
  cryptography/strong-secrets:
    - |
      import "math/rand"
      func generateToken(n int) string {
          b := make([]rune, n)
          for i := range b {
              b[i] = letters[rand.Intn(len(letters))]
          }
          return string(b)
      }
  error-handling/broad-catches-justified:
    - |
      func sync(u User) {
          if err := store.Put(u); err != nil {
              fmt.Println(err)
          }
          markSynced(u)
      }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import nethttp "net/http"
      func post(u string, b io.Reader) { nethttp.Post(u, "application/json", b) }
  resource-cleanup/released:
    - |
      import "os"
      func size(p string) int64 {
          f, _ := os.Open(p)
          info, _ := f.Stat()
          return info.Size()
      }
  logging/no-sensitive-data:
    - |
      import "log"
      func login(r *http.Request) { log.Println("password:", r.FormValue("password")) }
  test-assertions/no-always-true:
    - |
      func TestPlantedSame(t *testing.T) { require.Equal(t, 2, 2) }
java:
  sql-injection/no-built-sql:
    - |
      boolean login(java.sql.Connection con, String u, String p) throws Exception {
          String query = "select * from users where name='" + u
              + "' and pass='" + p + "'";
          try (java.sql.Statement s = con.createStatement(); java.sql.ResultSet rs = s.executeQuery(query)) { return rs.next(); }
      }
  command-injection/no-built-commands:
    - |
      void run(String arg) throws Exception {
          ProcessBuilder builder = new ProcessBuilder();
          builder.command("cmd.exe", "/c", "dir " + arg);
          builder.start();
      }
  unsafe-deserialisation/trusted-input-only:
    - |
      import java.beans.XMLDecoder;
      Object bean(byte[] b) { return new XMLDecoder(new java.io.ByteArrayInputStream(b)).readObject(); }
  input-validation/targets-confined:
    - |
      void after(HttpServletRequest req, HttpServletResponse resp) throws Exception { resp.sendRedirect(req.getParameter("url")); }
  access-control/changes-authorised:
    - |
      @PatchMapping(path = "/{id}")
      public User patch(@PathVariable Long id, @RequestBody User u) { return users.save(u); }
  cryptography/tls-verified:
    - |
      Object ctx() throws Exception { return new SSLContextBuilder().loadTrustMaterial(null, (chain, type) -> true).build(); }
  cryptography/strong-secrets:
    - |
      String store(String rawPassword) { return org.apache.commons.codec.digest.DigestUtils.md5Hex(rawPassword); }
  error-handling/no-swallowed-errors:
    - |
      void nap() {
          try {
              Thread.sleep(5);
          } catch (Exception ex) {
          }
      }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import org.springframework.web.client.RestTemplate;
      private final RestTemplate rest = new RestTemplate();
  resource-cleanup/released:
    - |
      java.util.Properties props() throws Exception {
          java.util.Properties p = new java.util.Properties();
          p.load(new java.io.FileInputStream("app.properties"));
          return p;
      }
  logging/no-sensitive-data:
    - |
      void issued(String jwtToken) { System.out.println("JWT: " + jwtToken); }
  test-assertions/tests-assert:
    - |
      @Test
      public void testPlantedRuns() { new StringBuilder().append(1); }
php:
  sql-injection/no-built-sql:
    - |
      use Illuminate\Support\Facades\DB as Database;
      function byEmail($email) { return Database::select("select * from users where email = '$email'"); }
    - |
      function one($link, $id) {
          $query = sprintf("SELECT * FROM t WHERE id = %s", $id);
          return $link->query($query)->fetch_assoc();
      }
  command-injection/no-built-commands:
    - |
      function unzip($f) { system("unzip {$f} -d /tmp/out"); }
  unsafe-deserialisation/trusted-input-only:
    - |
      function job($payload) { return \unserialize($payload['data']); }
  input-validation/targets-confined:
    - |
      function back($request) { return redirect()->to($request->query('next')); }
  cryptography/tls-verified:
    - |
      function lax($c) { curl_setopt($c, \CURLOPT_SSL_VERIFYHOST, 0); }
  cryptography/strong-secrets:
    - |
      function create($u, $pass) { return insert($u, md5($pass)); }
  output-escaping/no-raw-html:
    - |
      function title($row) { echo "<h2>{$row->title}</h2>"; }
  error-handling/no-swallowed-errors:
    - |
      function cacheIt() { try { put(); } catch (\RuntimeException | \Throwable $t) {} }
  error-handling/broad-catches-justified:
    - |
      function paid($o) { try { return charge($o); } catch (\Exception $e) { return true; } }
  transactions/atomic-writes:
    - |
      function place($d) { $o = Order::create($d); OrderItem::create(['order_id' => $o->id]); }
  logging/no-debugger:
    - |
      function peek($x) { print_r($x); exit; }
  configuration/no-wired-hosts:
    - |
      function db() { return new \PDO('mysql:host=db01;dbname=shop', USER, PASS); }
