"""Which code gives a template's variable its value."""

import pytest

from repojudge.analysis.core import Analysis
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax import index_syntax
from repojudge.analysis.templates.feeds import passed_to
from repojudge.source.snapshot import snapshot_of

JINJA, TWIG, BLADE = "templates/shop/a.html", "templates/shop/d.html.twig", "views/shop/a.blade.php"
EJS, GO, THYMELEAF, PHP = "views/a.ejs", "templates/a.gohtml", "templates/shop/b.html", "app/Template/shop/c.php"
TEMPLATES = {
    **dict.fromkeys((JINJA, TWIG, BLADE, "templates/other/a.html"), "{{ q }}"),
    **dict.fromkeys((EJS, "views/admin/a.ejs"), "<%= q %>"),
    GO: "{{ .q }}",
    THYMELEAF: '<p th:text="${q}">',
    PHP: "<p><?= $q ?>",
}


@pytest.mark.parametrize(
    ("template", "suffix", "code"),
    [
        (JINJA, "py", "def f():\n    return flask.render_template('shop/a.html', p=no(), q=here())"),
        (JINJA, "py", "def f(r):\n    c = {'q': no()}\n    c['q'] = here()\n    return render(r, 'shop/a.html', c)"),
        (JINJA, "py", "N = 'shop/a.html'\ndef f(r):\n    c = {}\n    c.update(q=here())\n    render(r, N, context=c)"),
        (JINJA, "py", "def f():\n    env.get_template('shop/a.html').render(**dict(q=here()))"),
        (JINJA, "py", "def page(n, d): pass\ndef f():\n    page('shop/a.html', {'q': here()})"),
        (
            JINJA,
            "py",
            "class V(B):\n    template_name = 'shop/a.html'\n    def get_context_data(self):\n"
            "        c = super().get_context_data()\n        c['q'] = here()\n        return c",
        ),
        (TWIG, "php", "<?php function f() { return $this->render('shop/d.html.twig', ['q' => here()]); }"),
        (TWIG, "php", "<?php #[Template('shop/d.html.twig')] function f() { return ['q' => here()]; }"),
        (BLADE, "php", "<?php function f() { $q = here(); $p = no(); return view('shop.a', compact('p', 'q')); }"),
        (BLADE, "php", "<?php function f() { return view('shop.a')->with('p', no())->with('q', here()); }"),
        (PHP, "php", "<?php function f() { echo $this->template->render('shop/c', array('q' => here())); }"),
        (EJS, "js", "app.get('/', (req, res) => { const q = here(); res.render('a', { q }) })"),
        (EJS, "js", "app.get('/', (req, res) => { res.locals.q = here(); res.render('a') })"),
        (GO, "go", 'package a\nfunc f() { c.HTML(200, "a.gohtml", gin.H{"q": here()}) }'),
        (
            GO,
            "go",
            'package a\nvar t = Must(ParseFiles("templates/a.gohtml"))\nfunc f() { t.Execute(w, &P{q: here()}) }',
        ),
        (GO, "go", 'package a\nfunc f() { v.Set("q", here()); v.Render("a") }'),
        (
            THYMELEAF,
            "java",
            '@Controller class A { static final String V = "shop/b";\n'
            'String f(Model m) { m.addAttribute("q", here()); return V; }\n'
            'String g(Model m) { m.addAttribute("q", no()); return "other"; } }',
        ),
        (THYMELEAF, "java", 'class A { Object f() { return new ModelAndView("shop/b", "q", here()); } }'),
    ],
)
def test_a_render_gives_its_own_template_the_value_under_that_key(template, suffix, code):
    snapshot = snapshot_of({**TEMPLATES, f"src/a.{suffix}": code})
    analysis = Analysis(snapshot, index_syntax(snapshot))
    unit = symbols(analysis).units.of(analysis.syntax.facts(f"src/a.{suffix}"))

    given = {path: passed_to(analysis, path, "q") for path in TEMPLATES}

    assert {path: [unit.first(feed.node).name for feed in feeds] for path, feeds in given.items() if feeds} == {
        template: ["here"]
    }
    assert given[template][0].render.sure
