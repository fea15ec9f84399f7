python:
  sql-injection/no-built-sql:
    - |
      def find_user(conn, name):
          q = "SELECT * FROM users WHERE name = '{}'".format(name)
          return conn.execute(q).fetchone()
    - |
      def search(self, term):
          sql = "select id from items where 1=1"
          if term:
              sql += " and title like '%" + term + "%'"
          self.cur.execute(sql)
    - |
      from sqlalchemy import text as sql_text
      def by_status(session, status):
          return session.query(Order).filter(
              sql_text(f"status = '{status}'")
          ).all()
    - |
      async def load(pool, table, key):
          async with pool.acquire() as con:
              return await con.fetchrow(f"""
                  SELECT *
                  FROM {table}
                  WHERE key = '{key}'
              """)
    - |
      LOOKUP = "SELECT * FROM people WHERE email = '%s'"
      def person(email):
          return Person.objects.raw(LOOKUP % email)
  command-injection/no-built-commands:
    - |
      from os import system as sh
      def archive(folder):
          sh("tar czf out.tgz " + folder)
    - |
      from subprocess import Popen, PIPE
      def grep(word):
          cmd = "grep %s /var/log/app.log" % word
          return Popen(cmd,
                       stdout=PIPE,
                       shell=True).communicate()[0]
    - |
      import subprocess
      def deploy(branch):
          subprocess.run(["bash", "-c", f"git checkout {branch} && make"], check=True)
  command-injection/no-dynamic-code:
    - |
      def calculate(expression):
          return eval(expression, {"__builtins__": {}})
    - |
      from jinja2 import Environment
      def preview(source, user):
          return Environment(autoescape=True).from_string(source).render(user=user)
  unsafe-deserialisation/trusted-input-only:
    - |
      import pickle as pkl
      def on_message(body):
          return pkl.loads(body)
    - |
      from yaml import load, Loader
      def read_upload(stream):
          return load(stream, Loader=Loader)
    - |
      from lxml import etree
      def parse_order(xml):
          parser = etree.XMLParser(resolve_entities=True, no_network=False)
          return etree.fromstring(xml, parser)
  input-validation/targets-confined:
    - |
      import os
      def download(request):
          name = request.GET.get("file")
          path = os.path.join(BASE_DIR, "uploads", name)
          with open(path, "rb") as handle:
              return handle.read()
    - |
      import requests
      @app.get("/preview")
      def preview(url: str):
          return requests.get(url, timeout=3).text
    - |
      from flask import redirect, request
      def login_done():
          return redirect(request.args.get("next") or "/")
  access-control/changes-authorised:
    - |
      @bp.route("/users/<int:uid>", methods=("GET", "DELETE"))
      def remove_user(uid):
          User.query.filter_by(id=uid).delete()
    - |
      class InvoiceViewSet(viewsets.ModelViewSet):
          queryset = Invoice.objects.all()
          permission_classes = [AllowAny]
  access-control/identity-from-session:
    - |
      def me(request):
          user_id = request.headers.get("X-User-Id")
          return load_profile(user_id)
    - |
      import jwt
      def who(token):
          return jwt.decode(token, options={"verify_signature": False})["sub"]
  cryptography/tls-verified:
    - |
      from requests import post
      def notify(url, data):
          post(
              url,
              json=data,
              timeout=5,
              verify=False,
          )
    - |
      import ssl
      def make_context():
          ctx = ssl.create_default_context()
          ctx.check_hostname = False
          ctx.verify_mode = ssl.CERT_NONE
          return ctx
    - |
      import requests
      class Api:
          def __init__(self):
              self.http = requests.Session()
              self.http.verify = False
  cryptography/strong-secrets:
    - |
      from hashlib import sha256
      def store(user, password):
          h = sha256()
          h.update(password.encode())
          user.digest = h.hexdigest()
    - |
      import random, string
      def make_reset_link(user):
          chars = [random.choice(string.ascii_letters) for _ in range(32)]
          return "/r/" + "".join(chars)
  cryptography/no-broken-ciphers:
    - |
      from Crypto.Cipher import AES
      def seal(key, data):
          return AES.new(key, AES.MODE_ECB).encrypt(data)
  output-escaping/no-raw-html:
    - |
      from django.utils.safestring import mark_safe as safe
      def badge(user):
          return safe("<b>%s</b>" % user.name)
    - |
      @app.route("/hi/<name>")
      def hi(name):
          page = f"<h1>Hi {name}</h1>"
          return page
  error-handling/no-swallowed-errors:
    - |
      def sync():
          try:
              push()
          except:
              pass
    - |
      def flush():
          try:
              push()
          except (ValueError, Exception) as exc:
              ...
  error-handling/broad-catches-justified:
    - |
      def charge_all(orders):
          for order in orders:
              try:
                  charge(order)
              except Exception:
                  continue
  error-handling/cause-kept:
    - |
      def load(path):
          try:
              return read(path)
          except OSError:
              raise RuntimeError("failed")
  timeouts-and-retries/calls-have-timeouts:
    - |
      import requests as rq
      def status(url):
          return rq.head(url).status_code
    - |
      import requests
      def pages(urls):
          with requests.Session() as s:
              return [s.get(u) for u in urls]
    - |
      from urllib import request as urlreq
      def raw(url):
          with urlreq.urlopen(url) as r:
              return r.read()
  timeouts-and-retries/retries-bounded:
    - |
      def wait_for(client):
          done = False
          while not done:
              try:
                  client.ping()
                  done = True
              except ConnectionError:
                  pass
    - |
      from tenacity import retry
      @retry
      def call_upstream():
          return upstream.get()
  resource-cleanup/released:
    - |
      import json
      def settings(path):
          return json.load(open(path))
    - |
      def bump(self):
          self._lock.acquire()
          self.total += compute()
          self._lock.release()
  transactions/atomic-writes:
    - |
      def signup(db, user):
          db.session.add(user)
          db.session.commit()
          db.session.add(Wallet(user_id=user.id))
          db.session.commit()
    - |
      def place(cart):
          order = Order.objects.create(total=cart.total)
          send_receipt.delay(order.id)
  configuration/debug-off:
    - |
      app.config["DEBUG"] = True
    - |
      def main():
          create_app().run(port=5000, debug=True)
  configuration/no-wired-hosts:
    - |
      import redis
      cache = redis.Redis(host="10.0.3.12", port=6379)
    - |
      engine = create_engine("postgresql+psycopg2://app@db.prod.acme.io/app")
  logging/no-debugger:
    - |
      from pdb import set_trace as st
      def total(rows):
          st()
    - |
      def total(rows):
          __import__("pdb").set_trace()
  logging/no-sensitive-data:
    - |
      def login(user, password):
          logger.debug(f"login {user} / {password}")
    - |
      def call(self):
          self.log.info("calling", extra={"key": self.api_key})
  schema-migrations/data-kept:
    - |
      --- migrations/0007_tidy.py
      from alembic import op
      def upgrade():
          with op.batch_alter_table("users") as batch:
              batch.drop_column("phone")
  llm-output-handling/output-validated:
    - |
      import anthropic
      def answer(q, db):
          msg = anthropic.Anthropic().messages.create(model="m", max_tokens=99, messages=q)
          return db.execute(msg.content[0].text)
  llm-isolation/calls-contained:
    - |
      from langchain_openai import ChatOpenAI
      def summary(text):
          return ChatOpenAI(model="gpt-4o").invoke(text).content
  shared-state/no-mutable-defaults:
    - |
      def collect(item, seen=[]):
          seen.append(item)
    - |
      async def fetch(url, *,
                      headers: dict = dict()):
          return headers
  shared-state/no-request-state-in-globals:
    - |
      current_user = None
      def handle(request):
          global current_user
          current_user = request.user
  import-cycles/no-cycles:
    - |
      --- ping.py
      from .pong import pong
      def ping(): return pong()
      --- pong.py
      from .ping import ping
      def pong(): return ping()
  test-assertions/no-always-true:
    - |
      def test_saves():
          save()
          assert True
    - |
      def test_total():
          assert (total() == 3, "wrong total")
  test-assertions/tests-assert:
    - |
      def test_runs_planted():
          compute(1, 2)
  test-isolation/no-fixed-waits:
    - |
      from time import sleep as pause
      def test_worker():
          start()
          pause(2)
          assert done()

javascript:
  sql-injection/no-built-sql:
    - |
      function byName(name, cb) {
        var q = "SELECT * FROM users WHERE name = '" + name + "'";
        connection.query(q, cb);
      }
    - |
      const newest = (col) =>
        knex("posts")
          .orderByRaw(`${col} desc`)
          .limit(10);
    - |
      async function one(id) {
        return client.query({ text: `select * from notes where id = ${id}` });
      }
  command-injection/no-built-commands:
    - |
      const cp = require("child_process");
      function zip(dir) { cp.exec("zip -r out.zip " + dir); }
    - |
      const run = require("util").promisify(require("child_process").exec);
      async function clone(url) {
        const cmd = `git clone ${url}`;
        await run(cmd);
      }
  command-injection/no-dynamic-code:
    - |
      function calc(req, res) { res.json(eval(req.body.formula)); }
  unsafe-deserialisation/trusted-input-only:
    - |
      var serialize = require("node-serialize");
      function profile(req) { return serialize.unserialize(Buffer.from(req.cookies.p, "base64").toString()); }
  input-validation/targets-confined:
    - |
      const nodeFs = require("node:fs");
      function file(req, res) {
        const target = path.join(__dirname, "files", req.params.name);
        nodeFs.createReadStream(target).pipe(res);
      }
    - |
      async function proxy({ query }, res) {
        res.send(await (await fetch(query.url)).text());
      }
    - |
      function back(req, res) { res.redirect(302, req.query.returnTo); }
  access-control/changes-authorised:
    - |
      const admin = express.Router();
      admin.delete("/users/:id", function (req, res) { User.remove(req.params.id); });
  access-control/identity-from-session:
    - |
      function orders(req, res) {
        const { userId } = req.body;
        res.json(ordersOf(userId));
      }
  access-control/cors-restricted:
    - |
      function allow(req, res, next) {
        res.setHeader("Access-Control-Allow-Origin", req.headers.origin);
        res.setHeader("Access-Control-Allow-Credentials", "true");
        next();
      }
  cryptography/tls-verified:
    - |
      process.env["NODE_TLS_REJECT_UNAUTHORIZED"] = "0";
    - |
      const dbPool = new Pool({
        ssl: {
          rejectUnauthorized: false,
        },
      });
  cryptography/strong-secrets:
    - |
      const { createHash } = require("crypto");
      const digest = (pw) => createHash("md5").update(pw).digest("hex");
    - |
      function sendOtp(phone) {
        const n = Math.floor(100000 + Math.random() * 900000);
        sms(phone, n);
      }
  cryptography/no-fixed-keys:
    - |
      const JWT_SECRET = "shhhhh";
      function sign(user) { return require("jsonwebtoken").sign({ id: user.id }, JWT_SECRET); }
  output-escaping/no-raw-html:
    - |
      function show(c) { document.getElementById("list").innerHTML += "<li>" + c.text + "</li>"; }
    - |
      function toast(message) { $("#toast").append(`<p>${message}</p>`); }
  error-handling/no-swallowed-errors:
    - |
      function save() { try { write(); } catch (e) { } }
    - |
      function ping() { send().catch(function () {}); }
  error-handling/broad-catches-justified:
    - |
      async function list() {
        try { return await db.all(); } catch (e) { console.log(e); return []; }
      }
  timeouts-and-retries/calls-have-timeouts:
    - |
      const http2 = require("axios").default;
      function post(body) { return http2.post("/events", body, { headers: { a: "b" } }); }
  timeouts-and-retries/retries-bounded:
    - |
      function connect() {
        return mongo.connect(url).catch(() => connect());
      }
  resource-cleanup/released:
    - |
      const fsys = require("fs");
      function head(p) {
        const fd = fsys.openSync(p, "r");
        return parse(fsys.readFileSync(fd));
      }
  transactions/atomic-writes:
    - |
      async function move(a, b, n) {
        await db.query("UPDATE accounts SET n = n - $1 WHERE id = $2", [n, a]);
        await db.query("UPDATE accounts SET n = n + $1 WHERE id = $2", [n, b]);
      }
  configuration/no-wired-hosts:
    - |
      mongoose.connect("mongodb://localhost/shop");
  logging/no-debugger:
    - |
      function render(x) { if (!x) { debugger } }
  logging/no-sensitive-data:
    - |
      function signIn(req) { console.log("sign-in", JSON.stringify(req.body)); }
  llm-isolation/calls-contained:
    - |
      const { OpenAI } = require("openai");
      const ask = (input) => new OpenAI().responses.create({ model: "gpt-4o", input });
  import-cycles/no-cycles:
    - |
      --- ping.js
      const pong = require("./pong");
      module.exports = () => pong();
      --- pong.js
      const ping = require("./ping.js");
      module.exports = () => ping();
  test-assertions/no-always-true:
    - |
      it("saves", function () { save(); assert.ok(true); });
  test-isolation/no-focused-tests:
    - |
      describe.only("planted", function () { it("works", function () { assert(f()); }); });
    - |
      fit("works", () => { expect(f()).toBe(1); });

typescript:
  sql-injection/no-built-sql:
    - |
      export class UserRepo {
        find(name: string) {
          return this.repo.createQueryBuilder("u")
            .where(`u.name = '${name}'`)
            .getMany();
        }
      }
    - |
      export async function purge(ids: string[]) {
        const sql = ["DELETE FROM jobs WHERE id IN (", ids.join(","), ")"].join("");
        await db.run(sql);
      }
  command-injection/no-built-commands:
    - |
      import * as proc from "node:child_process";
      export const size = (p: string): string => proc.execSync(`du -sh "${p}"`).toString();
    - |
      import { spawn as start } from "child_process";
      export function convert(file: string) { start("convert", [file, "out.png"], { shell: true }); }
  command-injection/no-dynamic-code:
    - |
      import vm from "node:vm";
      export const rule = (source: string, data: object) => vm.runInNewContext(source, data);
  input-validation/targets-confined:
    - |
      import { readFile } from "node:fs/promises";
      export class Files {
        @Get(":name")
        async read(@Param("name") name: string) { return readFile(`./data/${name}`); }
      }
    - |
      export async function GET(request: NextRequest) {
        const target = request.nextUrl.searchParams.get("url")!;
        return fetch(target);
      }
  access-control/changes-authorised:
    - |
      export class Users {
        @Delete(":id")
        remove(@Param("id") id: string) { return this.users.remove(id); }
      }
    - |
      export const DELETE = async (request: Request) => db.user.deleteMany();
  cryptography/tls-verified:
    - |
      import { Agent } from "https";
      export const agent = new Agent({ keepAlive: true, rejectUnauthorized: false as boolean });
  cryptography/no-broken-ciphers:
    - |
      import { createCipheriv } from "crypto";
      const ALGORITHM = "aes-128-ecb";
      export const seal = (key: Buffer) => createCipheriv(ALGORITHM, key, null);
  output-escaping/no-raw-html:
    - |
      export class Post { html(body: string) { return this.sanitizer.bypassSecurityTrustHtml(body); } }
    - |
      --- Bio.tsx
      export const Bio = ({ bio }: Props) => (
        <div
          dangerouslySetInnerHTML={{ __html: bio }}
        />
      );
  error-handling/no-swallowed-errors:
    - |
      export async function stop() { try { await halt(); } catch (e: unknown) {} }
  error-handling/cause-kept:
    - |
      export async function load() { try { return await api.get(); } catch { throw new AppError("load failed"); } }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import axios, { AxiosInstance } from "axios";
      export const api: AxiosInstance = axios.create({ baseURL: "/api" });
  timeouts-and-retries/retries-bounded:
    - |
      export async function push(job: Job) {
        for (;;) {
          try { return await queue.send(job); } catch { await sleep(100); }
        }
      }
  transactions/atomic-writes:
    - |
      export async function order(data: Order) {
        await prisma.order.create({ data });
        await prisma.stock.update({ where: { id: data.sku }, data: { n: { decrement: 1 } } });
      }
  transactions/safe-to-redeliver:
    - |
      import { Worker } from "bullmq";
      new Worker("billing", async (job) => charge(job.data));
  logging/no-sensitive-data:
    - |
      export class Auth { refresh(accessToken: string) { this.logger.log(`refreshed ${accessToken}`); } }
  schema-migrations/data-kept:
    - |
      --- migrations/1700000000-tidy.ts
      export class Tidy implements MigrationInterface {
        async up(runner: QueryRunner) { await runner.query(`ALTER TABLE "user" DROP COLUMN "age"`); }
      }
  llm-output-handling/output-validated:
    - |
      import { generateText } from "ai";
      export async function plan(prompt: string) { const { text } = await generateText({ model, prompt }); return eval(text); }
  import-cycles/no-cycles:
    - |
      --- ping.ts
      import { Pong } from "./pong.js";
      export class Ping extends Pong {}
      --- pong.ts
      import { Ping } from "./ping.js";
      export class Pong {}
      export const first = new Ping();
  test-assertions/no-always-true:
    - |
      test("saves", () => { save(); expect(true).toBe(true); });
  test-isolation/no-focused-tests:
    - |
      test.only.each([1, 2])("adds %d", (n) => { expect(f(n)).toBe(n); });

go:
  sql-injection/no-built-sql:
    - |
      import "fmt"
      func (s *Store) user(ctx context.Context, name string) *sql.Row {
          q := fmt.Sprintf("SELECT id FROM users WHERE name = '%s'", name)
          return s.db.QueryRowContext(ctx, q)
      }
    - |
      func search(db *gorm.DB, term string) { db.Where("title LIKE '%" + term + "%'").Find(&posts) }
    - |
      import "strings"
      func list(db *sqlx.DB, order string) error {
          var b strings.Builder
          b.WriteString("SELECT * FROM items ORDER BY ")
          b.WriteString(order)
          return db.Select(&items, b.String())
      }
  command-injection/no-built-commands:
    - |
      import osexec "os/exec"
      func unpack(ctx context.Context, file string) error {
          line := "tar xf " + file
          return osexec.CommandContext(ctx, "/bin/bash", "-c", line).Run()
      }
  input-validation/targets-confined:
    - |
      import "net/http"
      import "os"
      func serve(w http.ResponseWriter, r *http.Request) {
          data, _ := os.ReadFile(filepath.Join("static", r.URL.Query().Get("f")))
          w.Write(data)
      }
    - |
      import "net/http"
      import "github.com/labstack/echo/v4"
      func fetch(c echo.Context) error {
          _, err := http.Get(c.QueryParam("url"))
          return err
      }
  access-control/changes-authorised:
    - |
      func routes(r chi.Router) { r.Delete("/users/{id}", deleteUser) }
    - |
      func routes(mux *http.ServeMux) { mux.HandleFunc("POST /transfer", transfer) }
  cryptography/tls-verified:
    - |
      import "crypto/tls"
      func transport() *http.Transport {
          return &http.Transport{
              TLSClientConfig: &tls.Config{
                  InsecureSkipVerify: true,
              },
          }
      }
  cryptography/strong-secrets:
    - |
      import mrand "math/rand"
      func newSessionID() string {
          b := make([]byte, 16)
          mrand.Read(b)
          return hex.EncodeToString(b)
      }
    - |
      import "crypto/md5"
      func hashPassword(p string) [16]byte { return md5.Sum([]byte(p)) }
  output-escaping/no-raw-html:
    - |
      import "fmt"
      import "net/http"
      func hello(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "<h1>%s</h1>", r.FormValue("n")) }
  error-handling/no-swallowed-errors:
    - |
      func flush() {
          err := write()
          if err != nil {
          }
      }
  error-handling/broad-catches-justified:
    - |
      func price(id string) int {
          p, _ := catalogue.Price(id)
          return p
      }
    - |
      func save(o Order) error {
          if err := db.Insert(o); err != nil {
              return nil
          }
          return nil
      }
  error-handling/cause-kept:
    - |
      import "errors"
      func open() error {
          if err := dial(); err != nil {
              return errors.New("could not connect")
          }
          return nil
      }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import "net/http"
      func get(u string) (*http.Response, error) {
          client := http.Client{}
          return client.Get(u)
      }
  timeouts-and-retries/servers-have-timeouts:
    - |
      import "net/http"
      func start(h http.Handler) { log.Fatal((&http.Server{Addr: ":80", Handler: h}).ListenAndServe()) }
  timeouts-and-retries/retries-bounded:
    - |
      func connect() *Conn {
          for {
              c, err := dial()
              if err == nil {
                  return c
              }
          }
      }
  resource-cleanup/released:
    - |
      import "net/http"
      func body(u string) ([]byte, error) {
          resp, err := http.Get(u)
          if err != nil {
              return nil, err
          }
          return io.ReadAll(resp.Body)
      }
    - |
      func (s *Store) ids() {
          rows, _ := s.db.Query("SELECT id FROM t")
          for rows.Next() {
          }
      }
  transactions/atomic-writes:
    - |
      func (s *Store) place(o *Order) {
          s.db.Create(o)
          s.db.Model(&Stock{}).Where("sku = ?", o.SKU).Update("n", 0)
      }
  configuration/debug-off:
    - |
      import "github.com/gin-gonic/gin"
      func setup() { gin.SetMode(gin.DebugMode) }
  configuration/no-wired-hosts:
    - |
      func open() { sql.Open("mysql", "app@tcp(10.1.2.3:3306)/shop") }
  logging/no-sensitive-data:
    - |
      import "log/slog"
      func signedIn(u User, token string) { slog.Info("signed in", "user", u.ID, "token", token) }
  shared-state/no-request-state-in-globals:
    - |
      import "net/http"
      var lastUser string
      func handle(w http.ResponseWriter, r *http.Request) { lastUser = r.FormValue("u") }
  test-assertions/no-always-true:
    - |
      func TestPlanted(t *testing.T) { assert.True(t, true) }
  test-assertions/tests-assert:
    - |
      func TestRunsPlanted(t *testing.T) { compute(1, 2) }

java:
  sql-injection/no-built-sql:
    - |
      java.util.List<User> find(String name) {
          return em.createQuery("from User u where u.name = '" + name + "'", User.class).getResultList();
      }
    - |
      void search(java.sql.Connection c, String term) throws Exception {
          StringBuilder sb = new StringBuilder("SELECT * FROM items");
          sb.append(" WHERE title = '").append(term).append("'");
          c.createStatement().executeQuery(sb.toString());
      }
    - |
      int purge(String owner) {
          final String sql = String.format(
              "DELETE FROM notes WHERE owner = '%s'", owner);
          return template.update(sql);
      }
  command-injection/no-built-commands:
    - |
      void ping(String host) throws Exception {
          Runtime r = Runtime.getRuntime();
          r.exec("ping -c 1 " + host);
      }
    - |
      void list(String dir) throws Exception { new ProcessBuilder(java.util.Arrays.asList("sh", "-c", "ls " + dir)).start(); }
  command-injection/no-dynamic-code:
    - |
      Object run(String text) { return new SpelExpressionParser().parseExpression(text).getValue(); }
  unsafe-deserialisation/trusted-input-only:
    - |
      Object read(java.net.Socket s) throws Exception { return new java.io.ObjectInputStream(s.getInputStream()).readObject(); }
    - |
      import javax.xml.parsers.DocumentBuilderFactory;
      Object xml(java.io.InputStream in) throws Exception { return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(in); }
  input-validation/targets-confined:
    - |
      void doGet(HttpServletRequest rq, HttpServletResponse rs) throws Exception {
          String name = rq.getParameter("file");
          copy(new java.io.FileInputStream(new java.io.File(root, name)), rs.getOutputStream());
      }
    - |
      @GetMapping("/go")
      String go(@RequestParam("to") String to) { return "redirect:" + to; }
  access-control/changes-authorised:
    - |
      @RequestMapping(value = "/users/{id}", method = RequestMethod.DELETE)
      void remove(@PathVariable long id) { users.deleteById(id); }
  access-control/identity-from-session:
    - |
      @GetMapping("/me")
      Profile me(@RequestHeader("X-User-Id") String id) { return profiles.get(id); }
  cryptography/tls-verified:
    - |
      void relax() { javax.net.ssl.HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true); }
    - |
      Object manager = new X509TrustManager() {
          public void checkClientTrusted(X509Certificate[] c, String a) {}
          public void checkServerTrusted(X509Certificate[] c, String a) {}
      };
  cryptography/strong-secrets:
    - |
      byte[] hash(String password) throws Exception {
          MessageDigest md = MessageDigest.getInstance("SHA-1");
          return md.digest(password.getBytes());
      }
  cryptography/no-broken-ciphers:
    - |
      private static final String TRANSFORM = "DES/CBC/PKCS5Padding";
      Object cipher() throws Exception { return javax.crypto.Cipher.getInstance(TRANSFORM); }
  output-escaping/no-raw-html:
    - |
      import javax.servlet.http.*;
      void hi(HttpServletRequest request, HttpServletResponse response) throws Exception {
          java.io.PrintWriter pw = response.getWriter();
          pw.println("<p>" + request.getParameter("n") + "</p>");
      }
  error-handling/no-swallowed-errors:
    - |
      void quiet() { try { work(); } catch (final Throwable ignored) { } }
  error-handling/broad-catches-justified:
    - |
      void pay() { try { charge(); } catch (Exception e) { e.printStackTrace(); } }
  error-handling/cause-kept:
    - |
      void load() { try { read(); } catch (java.io.IOException e) { throw new IllegalStateException(e.getMessage()); } }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import java.net.*;
      int status(String u) throws Exception {
          HttpURLConnection c = (HttpURLConnection) new URL(u).openConnection();
          return c.getResponseCode();
      }
  resource-cleanup/released:
    - |
      String first(String p) throws Exception {
          java.io.BufferedReader r = new java.io.BufferedReader(
              new java.io.FileReader(p));
          return r.readLine();
      }
  transactions/atomic-writes:
    - |
      void move(Account a, Account b) { accountRepository.save(a); accountRepository.save(b); }
  transactions/safe-to-redeliver:
    - |
      @KafkaListener(topics = "paid")
      void onPaid(Paid event) { wallets.credit(event.user(), event.cents()); }
  logging/no-sensitive-data:
    - |
      void audit(User user) { LOG.info("created " + user.getName() + " " + user.getPassword()); }
  configuration/no-wired-hosts:
    - |
      private static final String URL_ = "jdbc:oracle:thin:@dbhost:1521:orcl";
  test-assertions/no-always-true:
    - |
      @Test
      public void testPlanted() { assertEquals(1, 1); }

php:
  sql-injection/no-built-sql:
    - |
      function find($db, $name) {
          $sql = "SELECT * FROM users WHERE name = '{$name}'";
          return $db->query($sql);
      }
    - |
      function sorted($column) { return User::query()->orderByRaw($column . ' DESC')->get(); }
    - |
      function note($conn, $id) {
          $q = <<<SQL
          SELECT body FROM notes
          WHERE id = $id
          SQL;
          return mysqli_query($conn, $q);
      }
  command-injection/no-built-commands:
    - |
      function whois($host) { return `whois $host`; }
    - |
      function thumb($f) { $cmd = sprintf('convert %s t.png', $f); \exec($cmd, $out); }
  command-injection/no-dynamic-code:
    - |
      function page() { require_once 'pages/' . $_REQUEST['p'] . '.php'; }
  unsafe-deserialisation/trusted-input-only:
    - |
      function cart() { return @unserialize(base64_decode($_COOKIE['cart'])); }
  input-validation/targets-confined:
    - |
      function download(Request $request) { return response()->download(storage_path('app/' . $request->file_name)); }
    - |
      function leave() { $to = $_GET['to']; header("Location: $to"); }
  access-control/changes-authorised:
    - |
      Route::delete('/posts/{post}', [PostController::class, 'destroy']);
  access-control/identity-from-session:
    - |
      function orders($request) { return Order::where('user_id', $request->input('user_id'))->get(); }
  cryptography/tls-verified:
    - |
      function options($ch) { curl_setopt_array($ch, [CURLOPT_TIMEOUT => 5, CURLOPT_SSL_VERIFYPEER => FALSE]); }
    - |
      use GuzzleHttp\Client as Http;
      function http() { return new Http(['timeout' => 3, 'verify' => false]); }
  cryptography/strong-secrets:
    - |
      function resetToken() { return md5(uniqid(rand(), true)); }
  output-escaping/no-raw-html:
    - |
      --- search.php
      <h1>Results for <?= $_GET['q'] ?></h1>
    - |
      --- row.php
      <?php foreach ($rows as $row): ?>
        <td><?php echo $row['comment']; ?></td>
      <?php endforeach; ?>
    - |
      --- post.blade.php
      <div>{!! $post->body !!}</div>
  error-handling/no-swallowed-errors:
    - |
      function quiet() { try { work(); } catch (\Exception) { } }
  timeouts-and-retries/calls-have-timeouts:
    - |
      function fetchIt($url) { $h = curl_init($url); return curl_exec($h); }
  timeouts-and-retries/retries-bounded:
    - |
      function deliver($m) {
          do {
              try { $ok = $m->send(); } catch (\Exception $e) { $ok = false; }
          } while (!$ok);
      }
  transactions/atomic-writes:
    - |
      function checkout($order, $stock) {
          $order->save();
          $stock->decrement('n');
      }
  configuration/debug-off:
    - |
      ini_set("display_errors", 1);
  logging/no-debugger:
    - |
      function show($x) { var_dump($x); die(); }
  logging/no-sensitive-data:
    - |
      function attempt($password) { \Log::info('attempt', ['password' => $password]); }
  schema-migrations/data-kept:
    - |
      --- migrations/2024_02_01_tidy.php
      <?php
      return new class extends Migration {
          public function up() { Schema::table('users', function ($t) { $t->dropColumn('phone'); }); }
      };
  test-assertions/no-always-true:
    - |
      class PlantedTest extends \PHPUnit\Framework\TestCase { public function testIt() { $this->assertTrue(true); } }
