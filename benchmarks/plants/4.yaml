python:
  sql-injection/no-built-sql:
    - |
      def orders_of(cursor, customer, status):
          query = "SELECT id FROM orders WHERE customer = '%s'" % customer
          if status:
              query += " AND status = '{}'".format(status)
          cursor.execute(
              query,
          )
    - |
      import pandas as pd
      def sales(engine, region):
          return pd.read_sql(f"select * from sales where region = '{region}'", engine)
    - |
      async def purge(pool, table):
          await pool.fetch("DELETE FROM " + table)
  command-injection/no-built-commands:
    - |
      from subprocess import Popen as spawn
      def archive(folder):
          line = "tar czf out.tgz %s" % folder
          spawn(
              line,
              shell=True,
          )
    - |
      import asyncio
      async def probe_host(host):
          await asyncio.create_subprocess_shell(f"ping -c1 {host}")
  command-injection/no-dynamic-code:
    - |
      def calculate(formula, values):
          return eval(formula, {}, values)
  unsafe-deserialisation/trusted-input-only:
    - |
      from yaml import load as parse_yaml, Loader
      def read_profile(stream):
          return parse_yaml(stream, Loader=Loader)
    - |
      import joblib
      def restore(upload):
          return joblib.load(upload)
  cryptography/tls-verified:
    - |
      import httpx as hx
      def fetch_feed(url):
          with hx.Client(
              verify=False,
          ) as client:
              return client.get(url)
  cryptography/strong-secrets:
    - |
      from hashlib import md5
      def store_password(password):
          return md5(password.encode()).hexdigest()
    - |
      import random, string
      def reset_token():
          return "".join(random.choice(string.ascii_letters) for _ in range(20))
  output-escaping/no-raw-html:
    - |
      from django.utils.safestring import mark_safe as safe
      def badge(name):
          html = f"<b>{name}</b>"
          return safe(html)
  error-handling/no-swallowed-errors:
    - |
      def flush_all(sinks):
          for sink in sinks:
              try:
                  sink.flush()
              except (ValueError, Exception):
                  ...
  timeouts-and-retries/calls-have-timeouts:
    - |
      from requests import post as send
      def notify(hook, body):
          send(
              hook,
              json=body,
          )
  resource-cleanup/released:
    - |
      def first_line(path):
          handle = open(path)
          return handle.readline()
  logging/no-debugger:
    - |
      def settle(order):
          import ipdb; ipdb.set_trace()
  logging/no-sensitive-data:
    - |
      import logging
      def sign_in(user, password):
          logging.getLogger("auth").info("login %s with %s", user, password)
  shared-state/no-mutable-defaults:
    - |
      def tag(item, *, seen=dict()):
          seen[item] = True
javascript:
  sql-injection/no-built-sql:
    - |
      async function byEmail(pool, email) {
        const text = `SELECT * FROM users WHERE email = '${email}'`
        return pool.query(
          text
        )
      }
    - |
      function sorted(knex, column) {
        return knex('items').orderByRaw(column + ' desc')
      }
  command-injection/no-built-commands:
    - |
      const { execSync: run } = require('node:child_process')
      function checkout(branch) {
        const line = 'git checkout ' + branch
        run(line)
      }
  command-injection/no-dynamic-code:
    - |
      function compileRule(source) {
        return new Function('row', 'return ' + source)
      }
  input-validation/targets-confined:
    - |
      app.get('/out', function (req, res) {
        const next = req.query.next
        res.redirect(next)
      })
  cryptography/tls-verified:
    - |
      const https = require('https')
      const lenient = new https.Agent({
        keepAlive: true,
        rejectUnauthorized: false
      })
  cryptography/strong-secrets:
    - |
      function newSessionId() {
        const sessionToken = Math.random().toString(36).slice(2)
        return sessionToken
      }
  output-escaping/no-raw-html:
    - |
      function showComment(node, comment) {
        node.insertAdjacentHTML('beforeend', '<li>' + comment.text + '</li>')
      }
  error-handling/no-swallowed-errors:
    - |
      function parseSaved(text) {
        try {
          return JSON.parse(text)
        } catch {}
      }
  logging/no-sensitive-data:
    - |
      function connect(options) {
        console.log(`connecting with key ${options.apiKey}`)
      }
typescript:
  sql-injection/no-built-sql:
    - |
      export async function search(prisma: PrismaClient, term: string) {
        return prisma.$queryRawUnsafe<Row[]>(
          `SELECT * FROM "Post" WHERE title LIKE '%${term}%'`,
        );
      }
    - |
      export function owned(repo: Repository<Doc>, owner: string) {
        return repo.createQueryBuilder("d").where(`d.owner = '${owner}'`).getMany();
      }
  command-injection/no-built-commands:
    - |
      import * as cp from "child_process";
      import { promisify } from "util";
      const shell = promisify(cp.exec);
      export async function resize(file: string): Promise<void> {
        await shell(`convert ${file} -resize 50% out.png`);
      }
  input-validation/targets-confined:
    - |
      import { readFile } from "fs/promises";
      import { join } from "path";
      export async function download(req: Request, res: Response) {
        const file = join("/srv/files", req.params.name);
        res.send(await readFile(file));
      }
  cryptography/tls-verified:
    - |
      export function relax(): void {
        process.env["NODE_TLS_REJECT_UNAUTHORIZED"] = "0";
      }
  output-escaping/no-raw-html:
    - |
      export function preview(target: HTMLElement, body: string): void {
        (target as HTMLDivElement).innerHTML = body;
      }
  error-handling/no-swallowed-errors:
    - |
      export async function close(queue: Queue): Promise<void> {
        try {
          await queue.drain();
        } catch (_error: unknown) {
        }
      }
  logging/no-debugger:
    - |
      export function step(state: State): State {
        debugger;
        return state;
      }
go:
  sql-injection/no-built-sql:
    - |
      import "database/sql"
      import "fmt"
      func findUser(ctx context.Context, db *sql.DB, name string) *sql.Row {
      	q := fmt.Sprintf(
      		"SELECT id FROM users WHERE name = '%s'",
      		name,
      	)
      	return db.QueryRowContext(ctx, q)
      }
    - |
      import "gorm.io/gorm"
      func byState(db *gorm.DB, state string) *gorm.DB {
      	return db.Where("state = '" + state + "'")
      }
  command-injection/no-built-commands:
    - |
      import osexec "os/exec"
      func unpack(ctx context.Context, file string) error {
      	script := "unzip " + file
      	return osexec.CommandContext(ctx, "/bin/bash", "-c", script).Run()
      }
  input-validation/targets-confined:
    - |
      import "net/http"
      import "os"
      func page(w http.ResponseWriter, r *http.Request) {
      	name := r.URL.Query().Get("page")
      	data, _ := os.ReadFile("pages/" + name)
      	w.Write(data)
      }
  cryptography/tls-verified:
    - |
      import "crypto/tls"
      func looseConfig() *tls.Config {
      	conf := &tls.Config{}
      	conf.InsecureSkipVerify = true
      	return conf
      }
  cryptography/strong-secrets:
    - |
      import "crypto/sha1"
      func hashPassword(password string) [20]byte {
      	return sha1.Sum([]byte(password))
      }
  output-escaping/no-raw-html:
    - |
      import htmltemplate "html/template"
      func bio(text string) htmltemplate.HTML {
      	return htmltemplate.HTML(text)
      }
  timeouts-and-retries/calls-have-timeouts:
    - |
      import "net/http"
      func health(url string) (*http.Response, error) {
      	return http.Get(url + "/health")
      }
  resource-cleanup/released:
    - |
      import "os"
      func sizeOf(path string) int64 {
      	f, _ := os.Open(path)
      	info, _ := f.Stat()
      	return info.Size()
      }
java:
  sql-injection/no-built-sql:
    - |
      import java.sql.Connection;
      static java.sql.ResultSet invoices(Connection connection, String customer) throws Exception {
          StringBuilder sql = new StringBuilder("SELECT * FROM invoice WHERE customer = '");
          sql.append(customer).append("'");
          return connection.prepareStatement(sql.toString()).executeQuery();
      }
    - |
      import javax.persistence.EntityManager;
      static Object named(EntityManager em, String name) {
          return em.createQuery(
                  String.format("from Account a where a.name = '%s'", name))
              .getSingleResult();
      }
  command-injection/no-built-commands:
    - |
      static void print(String file) throws Exception {
          Runtime runtime = Runtime.getRuntime();
          String command = "lpr " + file;
          runtime.exec(command);
      }
  unsafe-deserialisation/trusted-input-only:
    - |
      import java.beans.XMLDecoder;
      static Object restore(java.io.InputStream in) {
          try (XMLDecoder decoder = new XMLDecoder(in)) {
              return decoder.readObject();
          }
      }
  cryptography/tls-verified:
    - |
      import javax.net.ssl.HttpsURLConnection;
      static void trustAnyHost() {
          HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true);
      }
  cryptography/strong-secrets:
    - |
      import java.security.MessageDigest;
      static byte[] digestPassword(String password) throws Exception {
          MessageDigest digest = MessageDigest.getInstance("MD5");
          return digest.digest(password.getBytes());
      }
  error-handling/no-swallowed-errors:
    - |
      static void attempt(Runnable task) {
          try {
              task.run();
          } catch (final Throwable t) {
          }
      }
  resource-cleanup/released:
    - |
      import java.io.BufferedReader;
      import java.io.FileReader;
      static String header(String path) throws Exception {
          BufferedReader reader = new BufferedReader(new FileReader(path));
          return reader.readLine();
      }
php:
  sql-injection/no-built-sql:
    - |
      function find_article($link, $slug) {
          $sql = "SELECT * FROM articles WHERE slug = '{$slug}'";
          return mysqli_query(
              $link,
              $sql
          );
      }
    - |
      use Illuminate\Support\Facades\DB as Database;
      function totals($year) {
          return Database::select(sprintf('select sum(total) from orders where year = %s', $year));
      }
  command-injection/no-built-commands:
    - |
      function thumbnail($file) {
          $command = 'convert ' . $file . ' thumb.png';
          \passthru($command);
      }
  unsafe-deserialisation/trusted-input-only:
    - |
      function basket($saved) {
          return @unserialize(base64_decode($saved));
      }
  input-validation/targets-confined:
    - |
      function show_page() {
          $page = $_GET['page'] ?? 'home';
          include __DIR__ . "/pages/$page.php";
      }
  cryptography/tls-verified:
    - |
      function open_feed($handle) {
          curl_setopt_array($handle, [
              CURLOPT_RETURNTRANSFER => true,
              CURLOPT_SSL_VERIFYPEER => 0,
          ]);
      }
  output-escaping/no-raw-html:
    - |
      function greet() {
          $name = $_POST['name'];
          print "<h1>Hello $name</h1>";
      }
  error-handling/no-swallowed-errors:
    - |
      function try_send($mailer) {
          try {
              $mailer->send();
          } catch (\Throwable) {
          }
      }
