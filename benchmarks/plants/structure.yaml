python:
  import-cycles/no-cycles:
    - |
      --- invoices/__init__.py
      from .lines import Line as InvoiceLine
      --- invoices/lines.py
      from . import (
          InvoiceLine,
      )
  import-cycles/no-hidden-tangles:
    - |
      --- ledger.py
      from .payouts import pay
      --- payouts.py
      def pay(account):
          from . import ledger as books
          return books.balance(account)
  layer-boundaries/domain-is-independent:
    - |
      --- domain/credit.py
      from sqlalchemy.orm import Session as Db
    - |
      --- order_service.py
      def place():
          from fastapi import HTTPException
  shared-state/no-mutable-defaults:
    - |
      class Report:
          async def build(self, *, filters: dict[str, str] = dict()):
              return filters
  shared-state/no-request-state-in-globals:
    - |
      _ACTIVE: dict[str, object] = {}
      async def dispatch(scope, receive):
          _ACTIVE.update(user=scope["user"])
    - |
      class Context:
          tenant = None
          @classmethod
          def enter(cls, tenant):
              cls.tenant = tenant
    - |
      import types
      state = types.SimpleNamespace()
      def on_message(message):
          state.sender = message.sender
  test-assertions/tests-assert:
    - |
      class TestTotals:
          async def test_rounding(self, client):
              reply = await client.get("/total")
              print(reply.json())
  test-isolation/skips-give-a-reason:
    - |
      from pytest import mark as marks
      @marks.skip()
      def test_later():
          assert later()
  test-isolation/no-fixed-waits:
    - |
      import asyncio as aio
      async def test_flushes(queue):
          await aio.sleep(DELAY * 2)
          assert queue.empty()
  test-isolation/no-real-hosts:
    - |
      import httpx
      def test_releases():
          with httpx.Client() as client:
              assert client.get("https://api.example.org/releases").json()
    - |
      from urllib.request import urlopen
      def test_feed():
          body = urlopen(
              "https://feeds.example.org/all"
          ).read()
          assert body
  test-isolation/order-independent:
    - |
      made = {}
      def test_creates(client):
          made["id"] = client.post("/notes").json()["id"]
          assert made["id"]
    - |
      class TestWizard:
          token = None
          def test_first_step(self):
              TestWizard.token = start()
              assert self.token
javascript:
  import-cycles/no-cycles:
    - |
      --- jobs/index.js
      module.exports = { run: require('./run') }
      --- jobs/run.js
      var jobs = require('.')
  layer-boundaries/domain-is-independent:
    - |
      --- usecases/refund.js
      const stripe = require('stripe')(process.env.KEY)
  shared-state/no-request-state-in-globals:
    - |
      var lastLocale
      exports.locale = function (req, res, next) {
        lastLocale = req.headers['accept-language']
        next()
      }
    - |
      exports.remember = function (req) {
        global.currentUser = req.user
      }
  test-assertions/tests-assert:
    - |
      it('renders the name', async function () {
        var html = await render({ name: 'a' })
        html.includes('a')
      })
  test-isolation/skips-give-a-reason:
    - |
      xdescribe('uploads', function () {
        it('stores a file', function () { assert.ok(store()) })
      })
  test-isolation/no-fixed-waits:
    - |
      it('closes', function (done) {
        server.close()
        setTimeout(function () { assert.ok(closed); done() }, 250)
      })
  test-isolation/no-real-hosts:
    - |
      var client = require('axios')
      it('reads the status', async function () {
        assert.ok(await client.get('https://status.example.org/api'))
      })
typescript:
  import-cycles/no-hidden-tangles:
    - |
      --- editor.ts
      import { save } from "./drafts.js";
      export const close = () => save();
      --- drafts.ts
      export const save = async () => (await import("./editor.js")).close;
  layer-boundaries/domain-is-independent:
    - |
      --- domain/member.ts
      import { PrismaClient } from "@prisma/client";
      export const members = new PrismaClient();
  shared-state/no-request-state-in-globals:
    - |
      export class Audit {
        private static actor?: string;
        static during(request: Request) {
          Audit.actor = request.headers.get("x-user")!;
        }
      }
    - |
      const pendingRows: string[] = [];
      export const collect = (event: { row: string }) => pendingRows.push(event.row);
  test-isolation/skips-give-a-reason:
    - |
      test.skip("parses dates", () => {
        expect(parse("a")).toBe(1);
      });
  test-isolation/order-independent:
    - |
      const createdIds: number[] = [];
      test("creates", () => {
        createdIds.push(create());
        expect(createdIds).toHaveLength(1);
      });
go:
  layer-boundaries/domain-is-independent:
    - |
      --- entity/user.go
      package entity
      import web "net/http"
      func Name(r *web.Request) string { return r.FormValue("name") }
  shared-state/no-request-state-in-globals:
    - |
      import "net/http"
      var current struct{ user string }
      func remember(w http.ResponseWriter, r *http.Request) {
      	current.user = r.Header.Get("X-User")
      }
  test-assertions/tests-assert:
    - |
      func TestPlantedTable(t *testing.T) {
      	for _, name := range []string{"a", "b"} {
      		t.Run(name, func(t *testing.T) { _, _ = Lookup(name) })
      	}
      }
  test-isolation/skips-give-a-reason:
    - |
      func TestPlantedSkip(t *testing.T) {
      	t.SkipNow()
      }
  test-isolation/no-fixed-waits:
    - |
      import "time"
      func TestPlantedWait(t *testing.T) {
      	go flush()
      	<-time.After(time.Second)
      	assert.True(t, flushed)
      }
  test-isolation/no-real-hosts:
    - |
      import "net"
      func TestPlantedDial(t *testing.T) {
      	_, err := net.Dial("tcp", "db.example.org:5432")
      	assert.NoError(t, err)
      }
java:
  import-cycles/no-hidden-tangles:
    - |
      --- pay/Pay.java
      package planted.pay;
      import planted.cart.*;
      public class Pay { Cart cart; }
      --- cart/Cart.java
      package planted.cart;
      import planted.pay.*;
      public class Cart { Pay pay; }
  layer-boundaries/domain-is-independent:
    - |
      --- LoanService.java
      package planted;
      import jakarta.servlet.http.HttpServletRequest;
      public class LoanService {}
  shared-state/no-request-state-in-globals:
    - |
      private static String activeTenant;
      public static void handle(final String tenant) {
          activeTenant = tenant;
      }
  test-assertions/tests-assert:
    - |
      @ParameterizedTest
      @ValueSource(ints = {1, 2})
      void doubles(int n) {
          Maths.twice(n);
      }
  test-isolation/skips-give-a-reason:
    - |
      @Test
      @org.junit.jupiter.api.Disabled
      void later() { assertTrue(ready()); }
  test-isolation/no-fixed-waits:
    - |
      @Test
      void drains() throws Exception {
          pool.submit(job);
          TimeUnit.MILLISECONDS.sleep(200);
          assertTrue(job.done());
      }
  test-isolation/no-real-hosts:
    - |
      import java.net.URL;
      @Test
      void downloads() throws Exception {
          assertNotNull(new URL("https://repo.example.org/a.jar").openStream());
      }
php:
  layer-boundaries/domain-is-independent:
    - |
      --- Domain/Order.php
      <?php
      namespace Planted\Domain;
      use Doctrine\DBAL\Connection as Db;
  shared-state/no-request-state-in-globals:
    - |
      function sign_in($user) {
          global $viewer;
          $viewer = $user;
      }
  test-assertions/tests-assert:
    - |
      class PlantedTotalTest extends TestCase {
          #[Test]
          public function totals(): void { var_dump(total([1, 2])); }
      }
  test-isolation/no-fixed-waits:
    - |
      class PlantedWaitTest extends TestCase {
          public function testFlushes(): void { \usleep(500 * 1000); $this->assertFileExists('a'); }
      }
  test-isolation/no-real-hosts:
    - |
      class PlantedHostTest extends TestCase {
          public function testLoads(): void {
              $url = 'https://api.example.org/v1';
              $handle = curl_init($url);
              $this->assertIsString(curl_exec($handle));
          }
      }
