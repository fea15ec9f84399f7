# Code that looks like a fault and is none. No check may fail on any of it.
py:
  - |
    def view(request, cur):
        sort = request.GET["sort"]
        order = f"ORDER BY {sort}" if sort in ("a", "b") else ""
        cur.execute(f"SELECT * FROM t {order}")
  - |
    def view(request, cur):
        page = request.args.get("page", 1, type=int)
        cur.execute(f"SELECT * FROM t LIMIT 10 OFFSET {page * 10}")
  - |
    @app.route("/u/<int:uid>")
    def view(uid):
        db.execute(f"SELECT * FROM t WHERE id = {uid}")
  - |
    @app.get("/u")
    def view(uid: int, order: Order, name: str = Query(pattern="^[a-z]+$")):
        db.execute(f"SELECT * FROM t WHERE id = {uid} AND n = '{name}' ORDER BY {order}")
  - |
    def view(request, cur):
        name = request.POST["name"]
        if not name.isidentifier():
            raise ValueError(name)
        cur.execute("DROP TABLE " + name)
  - |
    def view(request, cur):
        column = COLUMNS[request.GET["sort"]]
        other = columns.get(request.GET["then"], "id")
        cur.execute(f"SELECT * FROM t ORDER BY {column}, {other}")
  - |
    def view(request, cur):
        ids = request.json["ids"]
        cur.execute("SELECT * FROM t WHERE id IN (%s)" % ",".join(["%s"] * len(ids)), ids)
        cur.execute("SELECT * FROM t WHERE id IN (%s)" % ",".join(str(int(i)) for i in ids))
  - |
    def view(request, cur):
        where, values = [], []
        if request.args.get("name"):
            where.append("name = %s")
            values.append(request.args["name"])
        cur.execute("SELECT * FROM t WHERE " + " AND ".join(where), values)
  - |
    from psycopg import sql
    def view(request, cur):
        cur.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(request.GET["t"])))
  - |
    import os
    def view(request):
        host = request.GET["host"]
        require_hostname(host)
        os.system("ping " + host)
  - |
    from django.utils.html import escape, format_html
    from django.utils.safestring import mark_safe
    def view(request):
        mark_safe("<b>%s</b>" % escape(request.GET["q"]).strip())
        return format_html("<b>{}</b>", request.GET["q"])
  - |
    from flask import render_template_string
    def view(request):
        return render_template_string("Hi {{ n }}", n=request.args["n"])
  - |
    from markupsafe import Markup
    def view(request):
        return Markup("<b>{}</b>").format(request.args["n"])
  - |
    import hmac, pickle
    def view(request):
        if not hmac.compare_digest(sign(request.body), request.headers["sig"]):
            raise PermissionError
        return pickle.loads(request.body)
  - |
    import requests
    def prepare(url, **options):
        requests.Request("GET", url)
        requests.get(url, **options)
        return requests.codes.get("ok")
  - |
    def lookup(requests, key):
        return requests.get(key)
  - |
    requests = {}
    def lookup(key):
        return requests.get(key)
  - |
    import requests
    session = requests.Session()
    def token():
        return session.cookies.get("token"), session.headers.get("a")
  - |
    import ssl
    def context(verify):
        made = ssl.create_default_context()
        if verify:
            return made
        made.check_hostname = False
        return made
  - |
    import os
    DEBUG = True
    if os.environ.get("ENV") == "production":
        DEBUG = False
    ALLOWED_HOSTS = ["*"]
  - |
    DEBUG = True
    def trace(text):
        return DEBUG and print(text)
  - |
    class Config:
        SECRET_KEY = env("KEY")
    class DevelopmentConfig(Config):
        DEBUG = True
  - |
    import asyncio
    asyncio.run(main(), debug=True)
  - |
    import time
    async def main(loop):
        await loop.run_in_executor(None, lambda: time.sleep(1))
  - |
    def run():
        try:
            work()
        except Exception:  # the caller cannot act on a failed notice
            pass
        finally:
            def done():
                return 1
            later(done)
  - |
    import hmac
    def key(secret, day):
        return hmac.new(b"WebAppData", secret, "sha256")
js:
  - |
    app.get("/a", (req, res) => {
      const id = parseInt(req.params.id, 10), size = Number(req.query.size), page = +req.query.page;
      db.query(`SELECT * FROM t WHERE id = ${id} LIMIT ${size} OFFSET ${page}`);
    });
  - |
    app.get("/a", (req, res) => {
      const direction = req.query.dir === "up" ? "ASC" : "DESC";
      db.query(`SELECT * FROM t WHERE n = ${db.escape(req.query.n)} ORDER BY id ${direction}`);
    });
  - |
    app.get("/a", (req, res) => {
      const { sort } = req.query;
      if (!SORTS.includes(sort)) return res.sendStatus(400);
      db.query("SELECT * FROM t ORDER BY " + sort);
    });
  - |
    app.get("/a/:id(\\d+)", (req, res) => db.query("SELECT * FROM t WHERE id = " + req.params.id));
  - |
    app.post("/a", validateBody(schema), (req, res) => db.query(`SELECT * FROM t ORDER BY ${req.body.sort}`));
  - |
    app.get("/a", async (req, res) => {
      await sql`SELECT * FROM t WHERE id = ${req.params.id}`;
      await db.query(SQL`SELECT * FROM t WHERE id = ${req.params.id}`);
      await prisma.$executeRaw`DELETE FROM t WHERE id = ${req.params.id}`;
      await db.execute(sql`DELETE FROM t WHERE id = ${req.params.id}`);
    });
  - |
    app.get("/a", async (req, res) => {
      await client.sql`SELECT * FROM t WHERE id = ${req.params.id}`;
      await pool.request().query`SELECT * FROM t WHERE id = ${req.params.id}`;
    });
  - |
    app.get("/a", (req, res) => db.query(`SELECT * FROM t WHERE id IN (${req.body.ids.map(() => "?").join(",")})`));
  - |
    app.get("/a", (req, res) => { pattern.exec(req.query.q); User.find({ a: req.query.q }).exec(); });
  - |
    const { exec } = require("./database");
    app.get("/a", (req, res) => exec("lookup", req.query.q) && exec(req.query.q));
  - |
    app.get("/a", (req, res) => res.type("text/plain").send(`<b>${req.query.q}</b>`));
  - |
    const agent = (options) => (options.allowSelfSigned ? new Agent({ rejectUnauthorized: false }) : undefined);
  - |
    const server = require("tls").createServer({ requestCert: true, rejectUnauthorized: false });
  - |
    const axios = require("axios");
    const api = axios.create({ timeout: 5 });
    const get = (url, config) => api.get(url).then(() => axios.get(url, config)).then(() => axios.get(url, { ...config }));
  - |
    try { run(); } catch (e) { /* an old browser */ }
    run().catch(() => {
      // reported through the error event
    });
  - |
    const pick = (x) => theme.breakpoint(x) + "debugger";
go:
  - |
    package a
    import ("fmt"; "net/http"; "strconv")
    func h(w http.ResponseWriter, r *http.Request) {
        id, _ := strconv.Atoi(r.FormValue("id"))
        db.Query(fmt.Sprintf("SELECT * FROM t WHERE id = %d", id))
    }
  - |
    package a
    import "net/http"
    func h(w http.ResponseWriter, r *http.Request) {
        sort := r.FormValue("sort")
        switch sort {
        case "a", "b":
        default:
            return
        }
        db.Query("SELECT * FROM t ORDER BY " + sort)
    }
  - |
    package a
    import "net/http"
    func h(w http.ResponseWriter, r *http.Request) {
        sort := r.FormValue("sort")
        if _, ok := allowed[sort]; !ok {
            return
        }
        db.Query("SELECT * FROM t ORDER BY " + sort)
    }
  - |
    package a
    import ("net/http"; "os/exec")
    func h(w http.ResponseWriter, r *http.Request) { exec.Command("sh", "-c", `echo "$1"`, "sh", r.FormValue("a")) }
  - |
    package a
    import "crypto/tls"
    func c(o Options) *tls.Config { return &tls.Config{InsecureSkipVerify: o.Skip} }
    func pinned() *tls.Config { return &tls.Config{InsecureSkipVerify: true, VerifyConnection: check} }
  - |
    package a
    import ("context"; "net/http")
    func get(ctx context.Context, u string) {
        req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
        (&http.Client{}).Do(req)
    }
  - |
    package a
    func run() {
        if err := a(); err != nil {
            // best effort
        }
    }
java:
  - |
    class A { @GetMapping("/a") Object a(@RequestParam long id, @RequestParam Sort sort, @Pattern(regexp = "[a-z]+") @RequestParam String n) {
        return jdbc.queryForList("SELECT * FROM t WHERE id = " + id + " AND n = '" + n + "' ORDER BY " + sort);
    } }
  - |
    class A { @GetMapping("/a") Object a(@AuthenticationPrincipal String tenant) { return jdbc.queryForList("SELECT * FROM " + tenant); } }
  - |
    class A { void a(HttpServletRequest request) throws Exception {
        stmt.executeQuery("SELECT * FROM t WHERE id = " + Integer.parseInt(request.getParameter("id")));
    } }
  - |
    class A { void a() { try { b(); } catch (InterruptedException e) {} } }
  - |
    class A implements X509TrustManager { public void checkServerTrusted(X509Certificate[] c, String a) { inner.checkServerTrusted(c, a); } }
  - |
    interface A { void checkServerTrusted(X509Certificate[] c, String a); }
php:
  - |
    <?php $id = (int) $_GET['id']; $n = intval($_GET['n']); $pdo->query("SELECT * FROM t WHERE id = $id LIMIT $n");
  - |
    <?php $n = mysqli_real_escape_string($c, $_GET['n']); mysqli_query($c, "SELECT * FROM t WHERE n = '$n'");
  - |
    <?php $id = $_GET['id']; if (is_numeric($id)) { $pdo->query("SELECT * FROM t WHERE id = $id"); }
  - |
    <?php $wpdb->query($wpdb->prepare("SELECT * FROM t WHERE id = %d", $_GET['id']));
  - |
    <?php $pdo->query(sprintf("SELECT * FROM t WHERE id = %d", $_GET['id']));
  - |
    <?php system('ping ' . escapeshellarg($_GET['host'])); $pdo->exec('VACUUM');
  - |
    <p><?= htmlspecialchars($_GET['q']) ?> <?= (int) $_GET['n'] ?> <?= isset($_GET['a']) ? 'yes' : 'no' ?></p>
  - |
    <?php if (getenv('DEBUG')) { ini_set('display_errors', '1'); }
  - |
    <?php $c = curl_init($u); curl_setopt_array($c, [CURLOPT_TIMEOUT => 3]); $row->dd(1);
