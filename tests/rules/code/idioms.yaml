# test_idioms.py says how these are read.

python:
  unsafe:
    - |
      «re.split(",", x)[0]»
    - |
      m = re.match(r"(.*):(.*)", x)
      «m.group(1)»
    - |
      «re.findall(r"[^,]+", x)[0]»
    - |
      «", ".join(filter(None, xs))»
    - |
      parts = collections.deque()
      parts.append(x)
      «parts.popleft()»
    - |
      @dataclasses.dataclass
      class P:
          a: str = "id"
      ---
      «dataclasses.asdict(P(x))["a"]»
    - |
      import csv, io
      for row in csv.DictReader(io.StringIO(request.data.decode())):
          «row["a"]»
    - |
      import yaml
      «yaml.safe_load(request.data)["a"]»
    - |
      errors = []
      if x not in ("a", "b"):
          errors.append("bad")
      if errors:
          print(errors)
      «x»
    - |
      errors = []
      if not x:
          errors.append("bad")
      if errors:
          abort(400)
      «x»
    - |
      errors = []
      if x not in ("a", "b"):
          errors.append("bad")
      if errors:
          «x»
    - |
      known = False
      if x in ("a", "b"):
          known = True
      if known:
          return "a"
      «x»
    - |
      import pandas as pd
      df = pd.DataFrame()
      df.query(x)
    - |
      import pandas as pd
      pd.eval(x)
    - |
      import sympy
      sympy.sympify(x)
    - |
      return "Hello " + x
    - |
      return f"No {x}", 404
    - |
      cur.copy_expert(f"COPY {x} TO STDOUT", out)
    - |
      from peewee import SQL
      User.select().order_by(SQL(x))
    - |
      from django.db.models import Func, F
      User.objects.annotate(a=Func(F("a"), template=f"%(expressions)s ->> '{x}'"))
    - |
      from pydantic import BaseModel
      class M(BaseModel):
          s: str
      ---
      «M.model_validate_json(request.data).model_dump()["s"]»
  safe:
    - |
      «"".join(filter(str.isalnum, x))»
    - |
      m = re.fullmatch(r"(\w+) (asc|desc)", x)
      if m:
          «m.group(1)»
    - |
      m = re.search(r"\d+", x)
      «m.group(0)»
    - |
      «",".join(re.findall(r"\d+", x))»
    - |
      if not set(xs) <= {"a", "b"}:
          abort(400)
      «",".join(xs)»
    - |
      if set(xs) - {"a", "b"}:
          abort(400)
      «",".join(xs)»
    - |
      if not set(xs).issubset({"a", "b"}):
          abort(400)
      «",".join(xs)»
    - |
      if not isinstance(d["n"], int):
          abort(400)
      «str(d["n"])»
    - |
      «x.encode().hex()»
    - |
      errors = []
      if x not in ("a", "b"):
          errors.append("bad")
      if errors:
          abort(400)
      «x»
    - |
      errors = {}
      if x not in ("a", "b"):
          errors["x"] = "bad"
      if len(errors) > 0:
          return errors
      «x»
    - |
      error = None
      if not x:
          error = "need"
      elif x not in ("a", "b"):
          error = "bad"
      if error is None:
          «x»
    - |
      ok = True
      for c in xs:
          if c not in ("a", "b"):
              ok = False
              break
      if not ok:
          abort(400)
      «",".join(xs)»
    - |
      def problems(d):
          found = []
          if d["s"] not in ("a", "b"):
              found.append("bad")
          return found
      ---
      if problems(d):
          abort(400)
      «d["s"]»
    - |
      def check(s):
          if s not in ("a", "b"):
              return False, "bad"
          return True, None
      ---
      ok, why = check(x)
      if not ok:
          return why
      «x»
    - |
      for c in ("a", "b"):
          if c == x:
              break
      else:
          abort(400)
      «x»
    - |
      try:
          datetime.datetime.strptime(x, "%Y")
      except ValueError:
          abort(400)
      «x»
    - |
      class S(enum.Enum):
          A = "a"
      ---
      try:
          S(x)
      except ValueError:
          abort(400)
      «x»
    - |
      C = {"a": 1}
      ---
      if C.get(x) is None:
          abort(400)
      «x»
    - |
      for k in d:
          if k not in ("a", "b"):
              abort(400)
      «",".join(d.keys())»
    - |
      def fail(m):
          raise ValueError(m)
      ---
      if x not in ("a", "b"):
          fail("bad")
      «x»
    - |
      from werkzeug.utils import secure_filename
      os.system("ls " + secure_filename(x))
    - |
      os.system("ls " + urllib.parse.quote(x, safe=""))
    - |
      os.system("echo " + base64.b64encode(x.encode()).decode())
    - |
      from ruamel.yaml import YAML
      yaml = YAML(typ="safe")
      yaml.load(x)
    - |
      from ruamel.yaml import YAML
      yaml = YAML()
      yaml.load(x)
    - |
      db.execute(users.insert().values(name=x))
    - |
      cursor.execute(cursor.mogrify("SELECT %s", (x,)))
    - |
      cursor.execute("INSERT INTO t VALUES " + ",".join(cursor.mogrify("(%s)", (a,)).decode() for a in xs))
    - |
      from flask import make_response
      r = make_response("No " + x)
      r.mimetype = "text/plain"
      return r
    - |
      class Q:
          def __init__(self, n):
              self.n = n
          def validate(self):
              if self.n not in ("a", "b"):
                  raise ValueError
      ---
      q = Q(x)
      q.validate()
      «q.n»
    - |
      from pydantic import BaseModel
      class M(BaseModel):
          a: str
          b: str
      ---
      «",".join(M(**d).model_dump(exclude_unset=True))»
    - |
      from pydantic import BaseModel
      class M(BaseModel):
          a: str
      ---
      «",".join(f"{k} = ?" for k, v in M(**d).dict().items())»
    - |
      def update(**fields):
          «",".join(f"{k} = ?" for k in fields)»
      ---
      update(a=x, b=d["b"])
    - |
      def insert(row):
          cols, vals = zip(*row.items())
          «",".join(cols)»
      ---
      insert({"a": x})
    - |
      from dateutil import parser
      «str(parser.parse(x))»
    - |
      from django.utils.dateparse import parse_date
      «f"{parse_date(x)}"»
    - |
      if re.search(r"[^\w]", x):
          abort(400)
      «x»
    - |
      if not re.match(r"^\d{4}-\d{2} \d{2}:\d{2}$", x):
          abort(400)
      «f"'{x}'"»
    - |
      try:
          i = ["a", "b"].index(x)
      except ValueError:
          abort(400)
      «x»
    - |
      if set(x) - set(string.ascii_letters):
          abort(400)
      «x»

javascript:
  unsafe:
    - |
      const m = x.match(/(.*):(.*)/);
      «m[1]»
    - |
      const m = /(?<f>.*):/.exec(x);
      «m.groups.f»
    - |
      «_.defaults(d, {sort: "id"}).sort»
    - |
      const errors = [];
      if (!["a"].includes(x)) errors.push("bad");
      if (errors.length) res.status(400).json(errors);
      «x»
    - |
      const fail = (m) => { console.log(m); };
      ---
      if (!["a"].includes(x)) fail("bad");
      «x»
    - |
      const S = z.object({ s: z.string() });
      ---
      S.parse(d);
      «d.s»
    - |
      const S = z.object({ s: z.enum(["a"]) });
      ---
      const r = S.safeParse(d);
      if (!r.success) { «d.s» }
    - |
      xs.forEach((k) => { if (!["a"].includes(k)) return; });
      «xs.join(",")»
    - |
      function check(s) { if (!s) return { valid: false }; return { valid: true }; }
      ---
      if (!check(x).valid) return;
      «x»
    - |
      let ok = true;
      if (["a"].includes(x)) ok = true;
      if (!ok) return;
      «x»
    - |
      if (x.length > 0) { «x» }
    - |
      if (x < 1) return;
      «x»
    - |
      import { execa } from "execa";
      ---
      await execa(`ls ${x}`, { shell: true });
    - |
      import yaml from "js-yaml";import vm2 from "vm2";
      ---
      new vm2.VM().run(x);
    - |
      _.template(x)({});
    - |
      await page.evaluate(`document.title = "${x}"`);
    - |
      res.send("Hello " + x);
    - |
      res.send("No user " + x);
    - |
      const api = { list(o) { return this.run(o.s); }, async run(s) { «s» } };
      ---
      api.list(d);
    - |
      const f = Object.fromEntries(Object.entries(d).filter(([k]) => ["a"].includes(k)));
      «Object.values(f).join(",")»
  safe:
    - |
      const m = x.match(/^(\w+):(asc|desc)$/); if (!m) return;
      «m[1]»
    - |
      «x.match(/\d+/)[0]»
    - |
      «Object.keys(_.pick(d, ["a", "b"])).join(",")»
    - |
      «_.clamp(x, 1, 10)»
    - |
      if (["a", "b"].indexOf(x) < 0) return;
      «x»
    - |
      «Buffer.from(x).toString("hex")»
    - |
      const errors = [];
      if (!["a"].includes(x)) errors.push("bad");
      if (errors.length) return res.status(400).json(errors);
      «x»
    - |
      const errors = {}
      if (!["a"].includes(x)) errors.x = "bad";
      if (Object.keys(errors).length > 0) return;
      «x»
    - |
      function check(b) { const errors = []; if (!["a"].includes(b.s)) errors.push("bad"); return errors; }
      ---
      const e = check(d);
      if (e.length !== 0) return;
      «d.s»
    - |
      function check(s) { if (!["a"].includes(s)) return { valid: false, why: "bad" }; return { valid: true }; }
      ---
      const r = check(x);
      if (!r.valid) return;
      «x»
    - |
      function check(s) { const errors = []; if (!["a"].includes(s)) errors.push("bad"); return { errors, isValid: errors.length === 0 }; }
      ---
      const { isValid } = check(x);
      if (!isValid) return;
      «x»
    - |
      ["a"].includes(x) && knex.raw("SELECT * FROM t ORDER BY " + x);
    - |
      const fail = (m) => { throw new Error(m); };
      ---
      if (!["a"].includes(x)) fail("bad");
      «x»
    - |
      if (!z.enum(["a"]).safeParse(x).success) return;
      «x»
    - |
      const S = z.object({ s: z.enum(["a"]) });
      ---
      S.parse(d);
      «d.s»
    - |
      const S = z.object({ s: z.enum(["a"]) });
      ---
      const r = S.safeParse(d);
      if (!r.success) return;
      «d.s»
    - |
      if (Number.isNaN(Number(x))) return;
      «x»
    - |
      if (!["a"].some((c) => c === x)) return;
      «x»
    - |
      if (!["a"].find((c) => c === x)) return;
      «x»
    - |
      if (!~["a"].indexOf(x)) return;
      «x»
    - |
      if (["a"].indexOf(x) > -1) { «x» }
    - |
      xs.forEach((k) => { if (!["a"].includes(k)) throw new Error("bad"); });
      «xs.join(",")»
    - |
      const bad = xs.filter((k) => !["a"].includes(k));
      if (bad.length) return;
      «xs.join(",")»
    - |
      if (!["a"].includes(x)) ctx.throw(400);
      «x»
    - |
      import SQL from "sql-template-strings";
      ---
      await db.query(SQL`SELECT * FROM t WHERE a = ${x}`);
    - |
      import { sql } from "slonik";
      ---
      await pool.query(sql.unsafe`SELECT * FROM t WHERE a = ${x}`);
    - |
      await db.query(pgp.as.format("SELECT $1", [x]));
    - |
      await sequelize.query("SELECT * FROM t WHERE a = " + sequelize.escape(x));
    - |
      res.send(JSON.stringify({ m: "No " + x }));
    - |
      res.set("Content-Type", "text/plain");
      res.send("No " + x);
    - |
      class Col { constructor(readonly n: string) { if (!["a"].includes(n)) throw new Error("bad"); } }
      ---
      «new Col(x).n»
    - |
      const f = Object.fromEntries(Object.entries(d).filter(([k]) => ["a"].includes(k)));
      «Object.keys(f).join(",")»
    - |
      const p = [];
      «`a = $${p.push(x)}`»
    - |
      const q = (n) => "'" + n.split("'").join("''") + "'";
      ---
      «q(x)»
    - |
      import { validate as isUuid } from "uuid";
      ---
      if (!isUuid(x)) return;
      «x»
    - |
      if (/[^\w]/.test(x)) return;
      «x»
    - |
      «xs.filter((o) => ["a"].includes(o.kind)).map((o) => o.kind).join(",")»
    - |
      for (const v of [x, d.s]) if (!/^\w+$/.test(v)) return;
      «x + d.s»
    - |
      if (x.search(/[^\w]/) !== -1) return;
      «x»
    - |
      function must(c, m) { if (!c) throw new Error(m); }
      ---
      must(["a"].includes(x), "bad");
      «x»
    - |
      assert.ok(["a"].includes(x));
      «x»

go:
  unsafe:
    - |
      for s := range strings.SplitSeq(x, ",") { «s» }
    - |
      raw, _ := base64.StdEncoding.DecodeString(x)
      «string(raw)»
    - |
      «lo.Ternary(x != "", x, "id")»
    - |
      «strings.Join(slices.Collect(maps.Keys(d)), ",")»
    - |
      out := make([]string, len(xs))
      copy(out, xs)
      «out[0]»
    - |
      «regexp.MustCompile(`(.*):`).FindStringSubmatch(x)[1]»
    - |
      type O struct{ ID string }
      ---
      var o O
      json.NewDecoder(r.Body).Decode(&o)
      «o.ID»
    - |
      var err error
      if x != "a" { err = errors.New("bad") }
      fmt.Println(err)
      «x»
    - |
      type O struct{ S string `schema:"s"` }
      ---
      var o O
      schema.NewDecoder().Decode(&o, r.URL.Query())
      «o.S»
  safe:
    - |
      ok := false
      for _, c := range []string{"a", "b"} { if c == x { ok = true } }
      if !ok { return }
      «x»
    - |
      «fmt.Sprintf("%x", x)»
    - |
      var errs []string
      if x != "a" { errs = append(errs, "bad") }
      if len(errs) > 0 { return }
      «x»
    - |
      var err error
      if x != "a" { err = errors.New("bad") }
      if err != nil { return }
      «x»
    - |
      func has(l []string, s string) bool { for _, c := range l { if c == s { return true } }; return false }
      ---
      if !has([]string{"a"}, x) { return }
      «x»
    - |
      if slices.Index([]string{"a"}, x) < 0 { return }
      «x»
    - |
      type F struct{ S string; Safe []string }
      func (f F) col() string { for _, c := range f.Safe { if f.S == c { return f.S } }; panic("bad") }
      ---
      f := F{S: x, Safe: []string{"a"}}
      «f.col()»
    - |
      exec.Command("git", "-c", "user.name="+x, "commit").Run()
    - |
      type Dir int
      func (d Dir) String() string { return [...]string{"ASC", "DESC"}[d] }
      ---
      var o struct{ D Dir }
      json.NewDecoder(r.Body).Decode(&o)
      «o.D.String()»
    - |
      var o struct{ N int }
      json.NewDecoder(r.Body).Decode(&o)
      «fmt.Sprint(o.N)»
    - |
      type V struct{ E map[string]string }
      func (v *V) Check(ok bool, k string) { if !ok { v.E[k] = "bad" } }
      func (v *V) Valid() bool { return len(v.E) == 0 }
      ---
      v := &V{}
      v.Check(slices.Contains([]string{"a"}, x), "x")
      if !v.Valid() { return }
      «x»

java:
  unsafe:
    - |
      «xs.stream().findFirst().orElseThrow()»
    - |
      Iterator<String> it = xs.iterator(); while (it.hasNext()) { «it.next()» }
    - |
      «Objects.requireNonNullElse(x, "id")»
    - |
      «StringUtils.replace(x, "-", "_")»
    - |
      «new StringTokenizer(x, ",").nextToken()»
    - |
      «xs.subList(0, 1).get(0)»
    - |
      «x.intern()»
    - |
      «new ObjectMapper().readValue(x, Map.class).get("s")»
    - |
      «JSON.parseObject(x).getString("s")»
    - |
      List<String> errors = new ArrayList<>();
      if (x.isBlank()) errors.add("bad");
      if (!errors.isEmpty()) return;
      «x»
    - |
      new InitialContext().lookup(x);
    - |
      static class D { String s; String getS() { return s; } void setS(String s) { this.s = s; } }
      ---
      D a = new D(); a.setS(x); D b = new D(); BeanUtils.copyProperties(a, b);
      «b.getS()»
    - |
      static class D { String s; String getS() { return s; } }
      ---
      «mapper.convertValue(d, D.class).getS()»
    - |
      PageHelper.orderBy(x);
    - |
      PageHelper.startPage(1, 10, x);
  safe:
    - |
      if (!StringUtils.equalsAny(x, "a", "b")) return;
      «x»
    - |
      if (!Set.of("a").containsAll(xs)) return;
      «String.join(",", xs)»
    - |
      xs.retainAll(Set.of("a"));
      «String.join(",", xs)»
    - |
      if (Stream.of("a", "b").noneMatch(x::equals)) return;
      «x»
    - |
      List<String> errors = new ArrayList<>();
      if (!Set.of("a").contains(x)) errors.add("bad");
      if (!errors.isEmpty()) throw new RuntimeException();
      «x»
    - |
      boolean ok = false;
      for (String c : List.of("a")) { if (c.equals(x)) { ok = true; break; } }
      if (!ok) return;
      «x»
    - |
      if (List.of("a").stream().noneMatch(c -> c.equals(x))) return;
      «x»
    - |
      enum S { A }
      ---
      S.valueOf(x);
      «x»
    - |
      jdbcInsert.execute(Map.of("a", x));
    - |
      simpleJdbcCall.execute(x);
    - |
      jdbcUserService.update(x);
    - |
      jdbcUserRepository.queryByName(x);
    - |
      ruleEngine.eval(x);
    - |
      CronParser parser = null; parser.parseExpression(x);
    - |
      static void must(boolean c) { if (!c) throw new RuntimeException(); }
      ---
      must(Set.of("a").contains(x));
      «x»
    - |
      Map.of("a", 1).get(x).toString(); if (Map.of("a", 1).get(x) == null) return;
      «x»
    - |
      Order.class.getDeclaredField(x);
      «x»

php:
  unsafe:
    - |
      preg_match('/(.*):/', $x, $m);
      «$m[1]»
    - |
      parse_str($x, $o);
      «$o['s']»
    - |
      «strtok($x, ':')»
    - |
      «strstr($x, ':', true)»
    - |
      «utf8_encode($x)»
    - |
      «mb_convert_encoding($x, 'UTF-8')»
    - |
      «array_key_first($d)»
    - |
      «key($d)»
    - |
      $o = $d + ['sort' => 'id'];
      «$o['sort']»
    - |
      «Str::of($x)->trim()->toString()»
    - |
      «Str::after($x, '-')»
    - |
      «Arr::only($d, ['s'])['s']»
    - |
      «collect($xs)->filter()->unique()->values()->join(',')»
    - |
      if ($x > 0) { «$x» }
    - |
      in_array($x, ['a']) or error_log('odd');
      «$x»
    - |
      foreach ($d as $k => $v) { if ($k[0] == '$') { unset($d[$k]); } }
      «$d['s']»
    - |
      foreach ($d as $k => $v) { $d[$k] = trim($v); }
      «$d['s']»
    - |
      foreach ($d as &$v) { $v = trim($v); }
      «$d['s']»
    - |
      echo "Hello $x";
  safe:
    - |
      in_array($x, ['a']) or die();
      «$x»
    - |
      «implode(',', array_filter($xs, 'is_numeric'))»
    - |
      «implode(',', array_filter($xs, 'ctype_digit'))»
    - |
      if (array_diff($xs, ['a', 'b'])) { return; }
      «implode(',', $xs)»
    - |
      «(new DateTime($x))->format('Y-m-d')»
    - |
      «Carbon::parse($x)->format('Y-m-d')»
    - |
      «implode(',', array_keys(Arr::only($d, ['a'])))»
    - |
      $errors = [];
      if (!in_array($x, ['a'])) { $errors[] = 'bad'; }
      if (!empty($errors)) { return; }
      «$x»
    - |
      $errors = [];
      if (!in_array($x, ['a'])) { $errors[] = 'bad'; }
      if (count($errors) === 0) { «$x» }
    - |
      $err = '';
      if (!ctype_digit($x)) { $err .= 'bad'; }
      if ($err == '') { «$x» }
    - |
      if (array_search($x, ['a']) === false) { return; }
      «$x»
    - |
      if (!in_array($x, ['a'])) { wp_die('bad'); }
      «$x»
    - |
      if (!in_array($x, ['a'])) { wp_send_json_error('bad'); }
      «$x»
    - |
      $y = in_array($x, ['a']) ? $x : throw new Exception();
      «$x»
    - |
      $stmt = $conn->prepare("SELECT 1 WHERE a = :a"); $stmt->executeQuery(['a' => $x]);
    - |
      $qb->andWhere('a = ' . $qb->createNamedParameter($x));
    - |
      $qb->andWhere('a = ' . $qb->expr()->literal($x));
    - |
      header('Content-Type: application/json'); echo json_encode($d);
    - |
      echo json_encode(['m' => "No $x"]);
    - |
      header('Content-Type: text/plain'); echo "No $x";
    - |
      header('Content-Type: text/csv'); echo $x;
    - |
      class Col { function __construct(public string $n) { if (!in_array($n, ['a'])) { throw new Exception(); } } }
      ---
      «(new Col($x))->n»
    - |
      «sprintf('%d, %u', $x, $d['n'])»
    - |
      «intdiv($x, 2) . abs($x) . floor($x)»
    - |
      if (!DateTime::createFromFormat('Y-m-d', $x)) { return; }
      «$x»
    - |
      if (preg_match('/[^\w]/', $x)) { return; }
      «$x»
    - |
      if (!property_exists(User::class, $x)) { return; }
      «$x»
    - |
      if (S::tryFrom($x) === null) { return; }
      «$x»
