# For each check, small files and their exact findings or leads. A line that ends in `<<` is reported, and no other is.
# A place that is grouped with another counts too.
error-handling/broad-catches-justified:
  text/walk.go: |
    package text
    import ("os"; "strconv")
    func walk(node *Node) error {
        note(node)
        if node.Next != nil {
            return walk(node.Next)
        }
        _, err := strconv.Atoi(node.Text)
        return err
    }
    func load(node *Node) error {
        if node.Next != nil {
            return load(node.Next)
        }
        _, err := os.ReadFile(node.Text)
        return err
    }
    func Walked(node *Node) string {
        if err := walk(node); err != nil {
            return ""
        }
        if err := load(node); err != nil {  <<
            return ""
        }
        // Takes as long as a real comparison would.
        _ = hasher.Compare(node)
        node.Done = true
        _ = hasher.Compare(node)  <<
        return node.Text
    }
  src/probes.ts: |
    export async function exists(path) { try { await fs.access(path); return true; } catch { return false; } }
    export const body = (req) => req.json().catch(() => ({}));
    export const notes = () => store.notes().catch(() => []);  <<
  app/tidy.py: |
    import os
    def tidy(path):
        try:
            os.remove(path)
        except Exception:
            log.warning("left behind")
        finish()
  store/notes.go: |
    package store
    import "gorm.io/gorm"
    func keep(db *gorm.DB, note *Note) error {
        db.Save(note)  <<
        return db.Save(note).Error
    }
  app/a.py: |
    def age(text):
        try:
            return int(text.strip())
        except Exception:
            return None
    def members(store):
        try:
            return store.members()
        except Exception:  <<
            log.exception("no members")
            return []
    def view(request):
        try:
            return render(build(request))
        except Exception as error:
            return JsonResponse({"detail": str(error)}, status=500)
    def each(jobs):
        for job in jobs:
            try:
                job.save()
            except Exception:
                log.exception("job")
    def place(order):
        try:
            order.save()
        except Exception:  <<
            log.exception("order")
        return Receipt(order)
    def publish(page):
        try:
            cdn.purge(page)
        except Exception:  <<
            log.exception("purge")
        return True
    def enter(request):
        try:
            verify_signature(request)
        except Exception:  <<
            log.warning("unsigned")
        act(request)
    def claims(token):
        try:
            return jwt.decode(token, KEY)
        except Exception:
            return None
    def warm():
        try:
            cdn.prefetch()
        except Exception:
            # The first visitor fills it otherwise.
            pass
    def tidy(db):
        try:
            db.session.flush()
        except Exception:  # noqa  <<
            db.session.rollback()
    def is_up(client):
        try:
            return bool(client.info())
        except Exception:
            return False
  src/a.ts: |
    export async function POST(request) {
      try { return json(await load(request)); } catch (e) { return serverError(e); }
    }
    export function decode(text) {
      try { return decodeURIComponent(text); } catch { return text; }
    }
    export const warm = () => cdn.prefetch().catch((e) => console.warn(e));
    export const keep = (doc) => db.insert(doc).catch((e) => console.warn(e));  <<
  app/a.go: |
    package app
    import ("log/slog"; "strconv")
    func size(text string) int {
        n, err := strconv.Atoi(text)
        if err != nil {
            return 0
        }
        other, _ := strconv.Atoi(text)
        return n + other
    }
    func (s *Store) exists(id int) bool {
        found, err := s.db.Find(id)
        if err != nil {  <<
            return false
        }
        return found
    }
    func (s *Store) saveNote(n Note) error {
        return s.db.Put(n)
    }
    func (s *Store) saveTitle(n Note) {
        s.saveNote(n)  <<
    }
    func (s *Store) rename(n Note) {
        s.saveTitle(n)
    }
    func start() {
        if err := serve(); err != nil {
            printAndExit(err)
        }
        if err := mail.Send(); err != nil {
            slog.Error("not sent", slog.Any("error", err))
        }
        defer tx.Exec("CLOSE c")
        tx.Commit()  <<
        if err := load(); err != nil {
            w.WriteHeader(http.StatusBadRequest)
            return
        }
    }
  src/A.java: |
    class A {
        boolean accepts(String token) {
            try {
                parser.parseClaimsJws(token);
                return true;
            } catch (Exception e) {
                log.trace("bad token", e);
            }
            return false;
        }
    }
error-handling/cause-kept:
  app/room_form.py: |
    def clean(client, alias):
        try:
            client.join(alias)
        except ConnectionError as error:
            raise forms.ValidationError(error.strerror)
  app/a.go: |
    package app
    import ("errors"; "strconv")
    func check(text string) error {
        if _, err := strconv.Atoi(text); err != nil {
            return errors.New("not a number")
        }
        if _, err := db.Begin(); err != nil {  <<
            return errors.New("no transaction")
        }
        return nil
    }
error-handling/no-swallowed-errors:
  src/beacon.js: |
    export const leave = (body) => fetch("/left", { keepalive: true, method: "POST", body }).catch(() => {});


    export const order = (body) => fetch("/order", { method: "POST", body }).catch(() => {});  <<
  src/tidy.js: |
    import router from "../router";
    export async function run(client, file) {
      await fs.promises.unlink(file).catch(() => {});
      await router.push("/login").catch(() => {});
      await dialog.confirm("Sure?").then(() => go()).catch(() => {});
      await client.save(file).catch(() => {});  <<
      await client.save(file).then(() => client.close()).catch(() => {});  <<
      try { await work(); } catch (error) {
        try { await client.query("ROLLBACK"); } catch {}
        try { await client.save(error); } catch {}  <<
        throw error;
      }
    }
    export function read(text) {
      try { return JSON.parse(text); } catch {}
      return text;
    }
    export function load(path) {
      try { return JSON.parse(fs.readFileSync(path)); } catch {}  <<
      return {};
    }
  static/a.js: |
    try { localStorage.setItem("a", JSON.stringify(a)); } catch {}
    try { JSON.parse(text); } catch {}  <<
    try { localStorage.clear(); send(); } catch {}  <<
transactions/atomic-writes:
  src/orders.ts: |
    import { PrismaClient } from "@prisma/client";
    export async function order() {
      await db.order.create({ data });  <<
      await db.stock.update({ where, data });
    }
    export const move = () => prisma.$transaction(async (tx) => {
      await tx.account.update({ where, data });
      await prisma.ledger.create({ data });  <<
    });
    export const keep = () => source.transaction(async (manager) => {
      const noteRepository = manager.getRepository(Note);
      await noteRepository.save(note);
      await Tag.update(tag, { transaction: manager });
    });
  app/Posts.php: |
    <?php
    use Illuminate\Database\Eloquent\Model;
    function store($data) {
        $post = Post::create($data);  <<
        $post->tags()->sync($data['tags']);
    }
    function staged($em, $post, $tag) {
        $em->persist($post);
        $em->persist($tag);
        $em->flush();
    }
  app/Ledger.java: |
    class Ledger {
        public void outer() { hidden(); }
        @Transactional
        private void hidden() {
            accountRepository.save(from);  <<
            accountRepository.save(to);
        }
    }
  app/a.py: |
    def either(a, b):
        if a.old:
            a.save()
        elif b.old:
            b.save()
        else:
            Log.objects.create(a=a)
    def leaves(a, b):
        if a.old:
            a.save()
            return
        b.save()
    def apart(a, b):
        if a.old:
            a.save()
        if b.old:
            b.save()
    def twice(a):
        a.save()
        a.save()
    def sometimes(a, b):
        if a.old:
            a.save()  <<
        b.save()
    def after_a_guard(a, b):
        a.save()  <<
        if not b:
            return
        b.save()
  app/a.php: |
    <?php
    function one($db, $a) {
        switch ($a) {
            case 1:
                $db->table('a')->update($a);
                break;
            default:
                $db->table('b')->update($a);
        }
        QueryBuilder::create();
    }
  src/a.ts: |
    import { Repository } from 'typeorm';
    export class Notes {
      async add() { await this.noteRepository.save(this.noteRepository.create({})); }
      async within(a, trx) { await this.aRepository.save(a, { trx }); await this.bRepository.save(a, { trx }); }
      async beside(a, trx) { await this.aRepository.save(a); await this.bRepository.save(a); }  <<
    }
  src/teams.js: |
    async function createTeam(data) { return prisma.team.create({ data }); }
    async function createMember(data) { return prisma.member.create({ data }); }
    export async function found(name, userId) {
      const team = await createTeam({ name });  <<
      await createMember({ teamId: team.id, userId });
    }
    export async function apart(name, userId) {
      await createTeam({ name });
      await createMember({ userId });
    }
  src/Orders.java: |
    class Orders {
        @Transactional
        public void place(Order order) { store(order); note(order); }
        public void retry(Order order) { note(order); }
        private void store(Order order) { orderRepository.save(order); stockRepository.save(order.stock); }
        private void note(Order order) { noteRepository.save(order); logRepository.save(order); }  <<
    }
  app/schema.php: |
    <?php
    function version_2($pdo) {
        $pdo->exec('ALTER TABLE a ADD b int');
        $pdo->exec('UPDATE a SET b = 1');
        $pdo->exec('DELETE FROM c WHERE d');
    }
timeouts-and-retries/retries-bounded:
  app/counted.py: |
    def send(body):
        retries = 3
        while True:
            try:
                return requests.post(URL, body, timeout=3)
            except OSError:
                retries -= 1
                if retries == 0:
                    raise
                time.sleep(1)
  app/a.py: |
    def bounded(mail):
        for attempt in range(3):
            try:
                return mail.send()
            except OSError:
                time.sleep(1)
    def eager(mail):
        for attempt in range(3):  <<
            try:
                return mail.send()
            except OSError:
                continue
    def watch(db):
        while True:
            try:
                db.ping()
            except OSError:
                log.exception("down")
            time.sleep(60)
  app/a.go: |
    package app
    func work(jobs chan Job) {
        for {
            select {
            case job := <-jobs:
                if err := run(job); err != nil {
                    log.Print(err)
                }
            }
        }
    }
    func read(r Reader) {
        for {
            _, err := r.Next()
            if err != nil {
                break
            }
        }
    }
logging/no-sensitive-data:
  src/a.js: |
    log("refused", { username, password });  <<
  app/a.go: |
    package app
    import "log/slog"
    func enter(value string) {
        user, err := store.UserByToken(value)
        slog.Error("no user", slog.Any("error", err))
        slog.Warn("refused", slog.String("form_csrf", value))  <<
        slog.Warn("refused", "cookie", value)  <<
        slog.Info("made", slog.Int("token", user.ID))
    }
  src/A.java: |
    class A {
        void reset(String key, User user) {
            log.debug("Reset the password of {} for reset key {}", user, key);  <<
            log.debug("Changed the password for {}", user);
        }
    }
  app/a.py: |
    def enter(value, user):
        log.info(f"token={value}")  <<
        log.info("signed in", extra={"api_key": value})  <<
        log.info("Made a token for %s", user)
resource-cleanup/released:
  app/late.go: |
    package app
    import ("io"; "net/http"; "os")
    func late(client *http.Client) ([]byte, error) {
        resp, err := client.Get("https://example.com")  <<
        if err != nil { return nil, err }
        if resp.StatusCode != 200 {
            return nil, os.ErrInvalid
        }
        defer resp.Body.Close()
        return io.ReadAll(resp.Body)
    }
    func early(client *http.Client) ([]byte, error) {
        resp, err := client.Get("https://example.com")
        if err != nil { return nil, err }
        defer resp.Body.Close()
        if resp.StatusCode != 200 {
            return nil, os.ErrInvalid
        }
        return io.ReadAll(resp.Body)
    }
  app/Rows.php: |
    <?php
    function write_rows($name, $rows) {
        $file = fopen($name, 'w');
        fputcsv($file, $rows);
        fclose($file);
    }
  app/a.go: |
    package app
    import ("net"; "os")
    func touch(path string) error {
        dialer := &net.Dialer{}
        file, err := os.Create(path)
        if err != nil {
            return err
        }
        file.Close()
        other, err := os.Open(path)  <<
        if err != nil {
            return err
        }
        if dialer == nil {
            return nil
        }
        return other.Close()
    }
    func careful(db *sql.DB) error {
        tx, _ := db.Begin()
        if _, err := tx.Exec(step); err != nil {
            tx.Rollback()
            return err
        }
        return tx.Commit()
    }
    func each(paths []string) {
        for _, path := range paths {
            file, _ := os.Open(path)  <<
            defer file.Close()
        }
    }
    func careless(db *sql.DB) error {
        tx, _ := db.Begin()  <<
        if _, err := tx.Exec(step); err != nil {
            return err
        }
        return tx.Commit()
    }
    func download(request *http.Request) (io.ReadCloser, error) {
        response, _ := client.Do(request)
        return response.Body, nil
    }
configuration/safe-defaults:
  site/settings/base.py: |
    DEBUG = True  <<
    INSTALLED_APPS = []
  site/settings/production.py: |
    from .base import *
    DEBUG = False
  app/tokens.py: |
    jwt.decode(token, key, options={"verify_exp": False})  <<
  blog/settings.py: |
    PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  <<
  news/settings.py: |
    PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher", "legacy.MD5PasswordHasher"]
  shop/views.py: |
    @login_required
    @csrf_exempt  <<
    def edit(request): ...
    @require_POST
    @csrf_exempt
    def hook(request): ...
  src/strategy.ts: |
    const options = { ignoreExpiration: true };  <<
    const strict = { ignoreExpiration: false };
  app/Security.java: |
    class Security {
        PasswordEncoder plain() { return NoOpPasswordEncoder.getInstance(); }  <<
        PasswordEncoder slow() { return new BCryptPasswordEncoder(); }
    }
  open/main.go: |
    package main
    import "net/http"
    import _ "net/http/pprof"  <<
    func main() { http.ListenAndServe(":8080", nil) }
  closed/main.go: |
    package main
    import "net/http"
    import _ "net/http/pprof"
    func main() { http.ListenAndServe("localhost:6060", nil) }
  shop/settings.py: |
    SECRET_KEY = os.environ.get("SECRET_KEY", "---")  <<
    ALLOWED_HOSTS = ["*"]  <<
    JWT_SECRET = os.environ["JWT_SECRET"]
    SESSION_SECRET = os.getenv("SESSION_SECRET", "")
    CACHE_KEY = os.getenv("CACHE_KEY", "shop")
  src/a.ts: |
    const token = jwt.sign(claims, process.env.SIGNER ?? "dev");  <<
    JwtModule.register({ secret: config.get("jwt") || "dev" });  <<
  config/app.php: |
    <?php
    return ['jwt_secret' => env('JWT_SECRET', 'dev'),  <<
        'key' => env('APP_KEY', 'dev'),  <<
        'sqs' => ['secret' => env('AWS_SECRET_ACCESS_KEY', 'your-key')]];
cryptography/constant-time-comparison:
  app/a.go: |
    package app
    import "example.com/shop/v2/config"
    func allowed(r *http.Request) bool {
        _, password, _ := r.BasicAuth()
        return password == config.MetricsPassword()  <<
    }
  app/a.py: |
    import hmac
    def hook(request):
        expected = hmac.new(KEY, request.body, "sha256").hexdigest()
        return expected == request.headers["X-Hub"]  <<
    def enter(user, typed):
        return user.password == typed  <<
    def advance(parser, wanted):
        return parser.token == wanted
schema-migrations/data-kept:
  src/app.module.ts: |
    import { TypeOrmModule } from "@nestjs/typeorm";
    TypeOrmModule.forRoot({ synchronize: true });  <<
  src/note.entity.ts: |
    import { Entity } from "typeorm";
  app/cards.py: |
    CARD = "SELECT name, fax FROM people"
    NOTE = "SELECT body FROM notes"
  db/migrations/1_a.sql: |
    ALTER TABLE people DROP COLUMN telex;
    ALTER TABLE people DROP COLUMN fax;  <<
    ALTER TABLE notes DROP COLUMN body;
  db/migrations/2_b.sql: ALTER TABLE notes ADD COLUMN body text;
  db/migrations/9_c.sql: |
    ALTER TABLE notes DROP CONSTRAINT old;
    ALTER TABLE tags RENAME TO tags_old;
    INSERT INTO tags SELECT * FROM tags_old;
    DROP TABLE tags_old;
  db/migrations/10_d.sql: DROP TABLE drafts;  <<
  app/steps.go: |
    package app
    var steps = []func(tx *sql.Tx){
        func(tx *sql.Tx) { tx.Exec(`ALTER TABLE a DROP COLUMN b`) },
        func(tx *sql.Tx) { tx.Exec(`ALTER TABLE a ADD COLUMN c int`) },
        func(tx *sql.Tx) { tx.Exec(`ALTER TABLE a ADD COLUMN d int`) },
        func(tx *sql.Tx) {
            tx.Exec(`
                CREATE INDEX ON a (d);
                ALTER TABLE a DROP COLUMN c;  <<
            `)
        },
    }
  src/main/resources/liquibase/changelog/20240101_tidy.xml: |
    <changeSet id="1">
      <dropColumn tableName="people" columnName="pager"/>  <<
      <rollback><dropTable tableName="people"/></rollback>
    </changeSet>
timeouts-and-retries/calls-have-timeouts:
  Dockerfile: |
    FROM python:3
    HEALTHCHECK CMD ./probe.py
  docker/probe.py: |
    import requests
    requests.get(URL)
  shop/net.py: |
    import requests
    from requests.adapters import HTTPAdapter
    LIMITED = {"timeout": 5}
    PLAIN = {"headers": {"Accept": "text/csv"}}
    LATER = {}
    LATER["timeout"] = 5
    class Deadline(HTTPAdapter):
        def send(self, request, **options):
            return super().send(request, **{**options, "timeout": 5})
    bare_session = requests.Session()
    def make_session():
        session = requests.Session()
        session.mount("https://", Deadline())
        return session
    def retrying_session():
        session = requests.Session()
        session.mount("https://", HTTPAdapter(max_retries=3))
        return session
  shop/rates.py: |
    import requests
    from shop.net import LATER, LIMITED, PLAIN, bare_session, make_session, retrying_session
    def rates(url, options):
        requests.get(url, **LIMITED)
        requests.get(url, **PLAIN)  <<
        requests.get(url, **LATER)
        requests.get(url, **options)
        bare_session.get(url)  <<
        bare_session.get(url, **LIMITED)
        make_session().get(url)
        retrying_session().get(url)  <<
  src/options.ts: |
    export const limited = { timeout: 5000 };
    export const plain = { baseURL: "https://rates.example" };
    export function built() { return { baseURL: base() }; }
  src/clients.ts: |
    import axios from "axios";
    import { limited, plain, built } from "./options";
    export const one = axios.create(limited);
    export const two = axios.create(plain);  <<
    export const three = axios.create({ ...plain, ...limited });
    export const four = axios.create(built());  <<
    export const five = axios.create({ baseURL: "/" });
  src/use.ts: |
    import { five } from "./clients";
    export const load = () => five.get("/a", { timeout: 5000 });
  static/page.js: |
    import axios from "axios";
    axios.get("/a");
  app/client.go: |
    package app
    import "net/http"
    var client = &http.Client{}
  app/fetch.go: |
    package app
    import "net/http"
    func fetch(ctx context.Context) {
        request, _ := http.NewRequestWithContext(ctx, "GET", address, nil)
        client.Do(request)
    }
cryptography/tls-verified:
  src/pool.ts: |
    export const chosen = new Pool({ ...(process.env.LAX && { ssl: { rejectUnauthorized: false } }) });
    export const fixed = new Pool({ ssl: { rejectUnauthorized: false } });  <<
  shop/options.py: |
    import os
    VERIFY = False
    CHOSEN = os.getenv("VERIFY") != "0"
    SWITCHED = False
    if os.getenv("PRODUCTION"):
        SWITCHED = True
    LOOSE = {"verify": False}
  shop/rates.py: |
    import requests
    from shop import options
    from shop.options import VERIFY
    def rates(url):
        requests.get(url, verify=VERIFY)  <<
        requests.get(url, verify=options.CHOSEN)
        requests.get(url, verify=options.SWITCHED)
        requests.get(url, **options.LOOSE)  <<
cryptography/no-fixed-keys:
  src/auth.module.ts: |
    JwtModule.register({ secret: "sesame" });  <<
    JwtModule.register({ secret: process.env.SIGNER });
  src/keys.ts: |
    export const SIGNER = "shop";
    export const CHOSEN = process.env.SIGNER;
  src/tokens.ts: |
    import jwt from "jsonwebtoken";
    import { SIGNER, CHOSEN } from "./keys";
    export const one = (claims) => jwt.sign(claims, SIGNER);  <<
    export const two = (claims) => jwt.sign(claims, CHOSEN);
timeouts-and-retries/waits-bounded:
  src/notes.ts: |
    export const notes = () => fetch("/api/notes");
  src/Prices.tsx: |
    "use client";
    import { rates } from "./rates";
    import { both } from "./both";
    import { save } from "./actions";
    export const Prices = () => [rates(), both(), save()];
  src/rates.ts: |
    export const rates = (url) => fetch(url);
  src/both.ts: |
    export const both = (url) => fetch(url);  <<
  pages/both.tsx: |
    import { useState } from "react";
    import { both } from "../src/both";
    export const getServerSideProps = () => both();
    export default () => useState();
  src/actions.ts: |
    "use server";
    export const save = (url) => fetch(url);  <<
  src/a.ts: |
    export const one = (url) => fetch(url);  <<
    export const two = (url) => fetch(url, { signal: AbortSignal.timeout(5000) });
    export const three = (url, init) => fetch(url, init);
    export const four = (url, init) => fetch(url, { ...init, method: "POST" });
  src/Page.tsx: |
    "use client";
    export const load = () => fetch("/api/notes");
  app/a.py: |
    import socket
    socket.create_connection(address)  <<
    socket.create_connection(address, 5)
access-control/cors-restricted:
  app/echo.go: |
    package app
    func open(w http.ResponseWriter, r *http.Request) {
        w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))  <<
        w.Header().Set("Access-Control-Allow-Credentials", "true")
    }
    func listed(w http.ResponseWriter, r *http.Request) {
        origin := r.Header.Get("Origin")
        if !sites[origin] {
            return
        }
        w.Header().Set("Access-Control-Allow-Origin", origin)
    }
  src/open.js: |
    app.use(cors({ origin: (origin, cb) => cb(null, true), credentials: true }));  <<
  src/listed.js: |
    app.use(cors({ origin: (origin, cb) => (SITES.includes(origin) ? cb(null, true) : cb(null, false)), credentials: true }));
  src/compared.js: |
    app.use(cors({ credentials: true, origin(origin, cb) { if (origin === SITE) cb(null, true); else cb(refusal); } }));
  app/main.py: |
    from flask_cors import CORS
    CORS(app, supports_credentials=True)  <<
    CORS(app, supports_credentials=True, origins=SITES)
    CORS(app)
  app/open.go: |
    package app
    var open = cors.Config{AllowCredentials: true, AllowOriginFunc: func(origin string) bool { return true }}  <<
    var listed = cors.Config{AllowCredentials: true, AllowOriginFunc: func(origin string) bool { return sites[origin] }}
configuration/debug-off:
  shop/settings.py: |
    DEBUG = True  <<
    INSTALLED_APPS = []
  shop/dev.py: |
    from .settings import *
    DEBUG = False
  blog/settings.py: |
    DEBUG = True
    INSTALLED_APPS = []
    from .local_settings import *
  site/base.py: |
    DEBUG = True
    INSTALLED_APPS = []
  site/production.py: |
    from .base import *
    DEBUG = False
schema-migrations/present:
  src/main/java/Note.java: |
    import jakarta.persistence.Entity;
    @Entity class Note {}
  schema/changelog-1.0.xml: |
    <databaseChangeLog/>
cryptography/strong-secrets:
  app/Tokens.java: |
    class Tokens {
        Random random = new SecureRandom();
        String token() { return "" + random.nextInt(); }
        String resetKey() { return RandomStringUtils.random(20, 0, 0, true, true, null, SECURE_RANDOM); }
        String otp() { return RandomStringUtils.randomNumeric(6); }  <<
    }
