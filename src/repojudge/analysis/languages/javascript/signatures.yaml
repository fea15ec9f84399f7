# Also TypeScript.

sql:
  - call: ~([$](query|execute)RawUnsafe|(knex|sql|Prisma|db|trx|tx|transaction).(raw|unsafe)|sequelize.(query|literal))
  - call: pg-format
    when: {0: '.*%s.*'}
    unless: {0: '.*%[IL].*'}
    value: [all]
  - call: ~(mysql2?(/promise)?|sqlstring).format pg-format typeorm.Raw
  - returns: typeorm.Raw
sql_tags: "~(sql|[$](query|execute)Raw|gql|graphql)"
shell:
  - call: ~(child_process|shelljs).(exec|execSync) ~execa.(execa)?command(Sync)? (exec|execSync|execAsync|execPromise)
  - call: ~child_process.(spawn|execFile)(Sync)? ~execa(Sync)?
    when: {shell: '(?!false).*'}
    value: [0, 1]
programs:
  - call: ~child_process.(spawn|execFile|fork)(Sync)? ~execa(Sync)?
    value: [all]
code:
  - call: (window.|globalThis.)?eval ~vm.(runIn*|Script|compileFunction) ~(ejs|pug).(render|compile) ~handlebars.compile ~nunjucks.renderString
  - call: lodash*.template vm2.*.run
  - call: (window.)?set(Timeout|Interval) ~page.evaluate
    when: {0: '.*\{\}.*'}
  - call: (?-i:Function)
    value: [all]
  - entry: '[$]where'
includes: require import
loaders:
  - call: ~(node-serialize|serialize-to-js|funcster|cryo).(unserialize|deserialize|deepDeserialize|parse)
entities:
  - call: ~parseXml(String)?
    when: {noent: 'true'}
parsers: JSON.parse ~(js-)?yaml.(load|parse) ~parseXml(String)?
paths:
  - call: >-
      ~(fs|fs/promises|fs-extra|fs.promises).(readFile|writeFile|appendFile|unlink|rm|readdir|open|mkdir)(Sync)?
      ~create(Read|Write)Stream
  - call: ~(fs|fs/promises|fs-extra|fs.promises).(copy|copyFile|cp|rename|move)(Sync)?
    value: [0, 1]
  - call: ~fs-extra.(remove|outputFile|ensureDir|readJson|writeJson)(Sync)? (res|response).render
  - call: '*.(sendFile|download)'
    unless: {root: '.*'}
urls:
  - call: >-
      (fetch|node-fetch|ky|axios(.create)?|got|needle|superagent|undici|(?-i:request)|https?)(.(get|post|put|head|request|fetch))?
      ~page.goto ~HttpService.(get|post|put|head|request)
    value: [0, url, uri]
redirects:
  - call: ~redirect ~location.(assign|replace)
    value: [0, 1]
  - assign: (window|document|top).location(.href)? location.href
unverified_tokens:
  - call: ~(jsonwebtoken|jwt).decode ~jose.decodeJwt
  - call: ~(jsonwebtoken|jwt).verify
    when: {algorithms: none}
never_expires:
  - entry: ignoreExpiration
    when: {0: 'true'}

cors:
  - call: ~(cors|enableCors|register)
    when: {origin: 'true', credentials: 'true'}
  - call: ~(cors|enableCors|register)
    when: {origin: <function>, credentials: 'true'}
    beside: grants_every_origin
    not_beside: tests_origins
grants_every_origin:
  - call: cb callback done
    when: {0: 'null', 1: 'true|origin'}
tests_origins:
  - call: ~(includes|indexOf|has|some|test|match|endsWith|startsWith|Error|is*|*allowed*)
  - call: cb callback done
    unless: {1: 'true|origin'}
cors_settings:
  - call: ~(cors|enableCors)
readable_cookies:
  - call: ~(*session|cookieSession)
    when: {httpOnly: 'false'}
  - call: '*.(cookie|setCookie) ~cookies.set'
    when: {0: '(?!.*[cx]srf).*(?:sess|sid|auth|token|jwt).*', httpOnly: 'false'}
cookies:
  - call: '*.(cookie|setCookie) ~cookies.set (express|cookie)-session'
modes:
  - call: ~[fl]?chmod(Sync)?
    value: [1]

unverified_tls:
  - entry: rejectUnauthorized strictSSL
    when: {0: 'false'}
    not_beside: tls_servers
  - assign: ~rejectUnauthorized ~NODE_TLS_REJECT_UNAUTHORIZED
    when: {0: false|0}
tls_servers:
  - entry: requestCert
network:
  - imports: (node:)?(https|tls) axios got node-fetch undici request pg nodemailer
  - call: fetch
broken_ciphers:
  - call: ~create(Cipher|Decipher)(iv)?
    when: {0: '(?:des|rc[24]|bf|blowfish).*|.*ecb'}
  - call: ~(CryptoJS|crypto-js).(DES|TripleDES|RC4).encrypt
  - call: ~AES.encrypt
    when: {mode: '.*\.ECB'}
  - entry: minVersion secureProtocol
    when: {0: 'TLSv1(?:\.1|_method|_1_method)?|SSLv3_method'}
  - call: ~generateKey*
    when: {modulusLength: '512|768|1024'}
cryptography:
  - imports: (node:)?(crypto|tls) crypto-js*
keys:
  - call: ~(jsonwebtoken|jwt).(sign|verify) ~create(Cipheriv|Decipheriv) ~AES.(encrypt|decrypt)
    value: [1]
  - call: (express|cookie)-session ~JwtModule.register express-jwt(.expressjwt)? koa-jwt
    value: [secret]
weak_hashes:
  - call: ~createHash
    when: {0: 'md[45]|sha-?1'}
    value: []
  - call: (md5|sha1|js-md5|blueimp-md5) ~(CryptoJS|crypto-js).(MD5|SHA1)
fast_hashes:
  - call: ~createHash.update ~(CryptoJS|crypto-js).SHA(256|512)
  - call: ~createHmac
    when: {1: '.*password'}
    value: [1]
weak_random: Math.random ~pseudoRandomBytes

raw_html:
  - assign: '*.(innerHTML|outerHTML|srcdoc)'
  - entry: __html
  - call: '*.insertAdjacentHTML'
    value: [1]
  - call: ~document.write(ln)? *.(createContextualFragment|bypassSecurityTrust*|trustAsHtml) ~(unsafeHTML|SafeString) hono/html.raw
  - call: '*.html'
    when: {receiver: '.*'}
responses:
  - call: ~(res|response|reply)(.(status|code))?(.(type|set|header|contentType))?.(send|write|end) ([$]|~jQuery)(.(append|prepend|after|before))?
  - assign: ctx.body
  - call: (Next)?Response
    when: {Content-Type: 'text/html.*'}
  - call: (Next)?Response
    when: {content-type: 'text/html.*'}
type_setters:
  - call: ~(res|response).(type|contentType|attachment)
    unless: {0: '.*html.*'}
  - call: ~(res|response).(set|setHeader|header)
    when: {0: 'content-(?:type|disposition)'}
    unless: {1: '.*html.*'}
object_responses: reply(.(code|status))?.send
html_by_default: ~(res|response)(.status)?.send
escaping_off:
  - entry: autoescape
    when: {0: 'false'}
  - entry: noEscape
    when: {0: 'true'}

exits: ~(next|reject|callback|cb|done|exit|onError|handleError)
unlimited_calls:
  - call: axios(.default)?.(get|delete|head)
    unless: {timeout: '.*', signal: '.*', 1: '.+'}
    nowhere: default_timeouts
  - call: axios(.default)?.(post|put|patch)
    unless: {timeout: '.*', signal: '.*', 2: '.+'}
    nowhere: default_timeouts
  - call: axios(.default)?(.request|.create)?
    unless: {timeout: '.*', signal: '.*', 0: '[\w.]+', 1: '.+'}
    nowhere: default_timeouts
  - call: https?.(get|request)
    unless: {timeout: '.*', signal: '.*', 0: '[\w.]*opt\w*', 1: '[\w.]+'}
    not_beside: deadlines
doubtful_waits:
  - call: (node-|cross-)?fetch(.default)? undici.fetch
    unless: {signal: '.*', timeout: '.*', 1: '[\w.]+'}
  - call: got(.default)?(.get|.post|.put|.patch|.delete)?
    unless: {signal: '.*', timeout: '.*', 1: '[\w.]+'}
  - call: ~httpService.(get|post|put|patch|delete)
    unless: {signal: '.*', timeout: '.*'}
    nowhere: module_timeouts
module_timeouts: '~HttpModule.register(Async)?'
deadlines:
  - call: ~setTimeout
  - entry: timeout
outbound: https?.(get|request) axios(.*)? fetch got(.*)?
default_timeouts:
  - assign: '*.defaults.timeout'
endless_retries:
  - entry: retries maxRetries maxAttempts
    when: {0: Infinity}
  - call: ~(retry|async-retry|p-retry|operation)
    when: {forever: 'true'}
resources: ~(fs|fs/promises|fs.promises).open(Sync)? ~(*pool|Pool).(connect|getConnection) ~(puppeteer|chromium).launch ~createQueryRunner
locks: ~(*lock|*mutex|*semaphore).acquire
writes:
  - call: (?!Object)(?-i:[A-Z][a-z]\w+).(create|bulkCreate|destroy|update|upsert|increment|decrement)
    somewhere: record_classes
  - call: ~db.*.(create|update|upsert|delete)(Many)?
    somewhere: prisma
  - call: ~*Model.(create|bulkCreate|destroy|update|upsert)
    somewhere: record_classes
prisma:
  - imports: '@prisma/client'
creates_in_memory:
  - imports: typeorm @nestjs/typeorm @mikro-orm/*
record_classes:
  - imports: mongoose sequelize* typeorm objection @adonisjs/lucid*
consumers:
  - call: ~(channel|ch).consume ~(*queue).process bullmq.Worker ~consumer.run ~Consumer.create
  - call: ~(EventPattern|MessagePattern|Process|SqsMessageHandler)
    use: decorator

debug:
  - call: ~ApolloServer
    when: {debug: 'true'}
  - call: ~ApolloServer
    when: {includeStacktraceInErrorResponses: 'true'}
  - call: errorhandler
plain_cookies:
  - call: (express|cookie)-session
    when: {secure: 'false'}
  - entry: cookie
    when: {secure: 'false'}
    beside: cookies
csrf_off:
  - entry: csrfPrevention
    when: {0: 'false'}
trusted_proxies:
  - call: '*.set'
    when: {0: trust proxy, 1: 'true'}
  - call: '*.enable'
    when: {0: trust proxy}
frameworks:
  - imports: express koa fastify @nestjs/* @apollo/server apollo-server*
environment: process.env import.meta.env
debuggers: debugger

tables:
  - call: typeorm.Entity ~sequelize.define drizzle-orm/*.(pg|mysql|sqlite)Table sequelize-typescript.Table
  - extends: (sequelize|objection).Model
destructive: "*.(dropTable*|dropColumns?|removeColumn|dropSchema|truncate|dropAllTables)"
rebuilds:
  - call: '*.sync'
    when: {force: 'true'}
  - call: '*.sync'
    when: {alter: 'true'}
  - entry: synchronize dropSchema
    when: {0: 'true'}
    somewhere: record_classes
browser_keys:
  - call: '*(openai|anthropic|groq|sdk)*'
    when: {dangerouslyAllowBrowser: 'true', apiKey: '(?:process|import\.meta)\.env\..*'}
model_clients: (openai|@anthropic-ai/sdk|groq-sdk)(.(OpenAI|Anthropic|Groq))?
optional_features: >-
  ~(localStorage|sessionStorage).* ~(execCommand|focus|blur|select|setSelectionRange|(set|release)PointerCapture|play|vibrate)
  Intl.* ~performance.* ~resolvedOptions ~history.(push|replace)State
may_be_absent: ~(fs|fs/promises|fs-extra|promises).(access|l?stat)(Sync)? ~(req|request|res|response).(json|text)
cancellable: >-
  *router(*.default)?.(push|replace) ~([$]?confirm|[$]?prompt|play|(request|exit)Fullscreen|validate(Fields)?) ~navigator.share
rejections: '*.catch'
empty_rejections:
  - function: '*.catch'
    statements: 0
short_rejections:
  - function: '*.catch'
    statements: 1
logs:
  - call: debug(Log)? log logger
    value: [all]
retry_policies: (async-retry|p-retry|axios-retry)
