sql:
  - call: >-
      (sqlalchemy(.*)?|sqlmodel).(text|literal_column) ~RawSQL ~objects(.*)?.raw ~exec_driver_sql peewee.SQL *.copy_expert
      pandas.read_sql(_query)? ~spark.sql
      (sqlite3|psycopg*|pymysql|asyncpg).*.(execute*|fetch*)
    value: [0, sql, query]
  - call: django.db.models(.*)?.Func
    value: [template, function]
  - call: '*.extra'
    value: [where, select, order_by]
prepared_statements: "*.prepare.*"
shell:
  - call: os.(system|popen) subprocess.(getoutput|getstatusoutput) ~create_subprocess_shell ~exec_command
    value: [0, cmd, command]
  - call: subprocess.(run|call|check_call|check_output|Popen)
    when: {shell: '(?!false|null|0).*'}
    value: [0, args]
programs:
  - call: subprocess.(run|call|check_call|check_output|Popen) ~create_subprocess_exec os.(exec|spawn)*
    value: [all]
code:
  - call: (builtins.)?(eval|exec) pandas.eval pandas.*.query sympy(.*)?.(sympify|parse_expr)
  - call: ~render_template_string jinja2.Template (django|mako).template.Template jinja2.*.from_string ~env.from_string
includes: importlib.import_module __import__
loaders:
  - call: (pickle|cPickle|_pickle|dill|cloudpickle|marshal).(loads?|Unpickler) jsonpickle.decode joblib.load pandas.read_pickle shelve.open
  - call: yaml.(unsafe_load*|full_load*)
  - call: yaml.load(_all)?
    not_beside: safe_yaml
    unless: {all: '.*\bC?(?:Safe|Base)Loader|.*(?<!un)SafeLoader'}
  - call: torch.load
    when: {weights_only: 'false'}
  - call: numpy.load
    when: {allow_pickle: 'true'}
safe_loaders: ~C?(Safe|Base)Loader
safe_yaml:
  - imports: ruamel*
entities:
  - call: ~XMLParser
    when: {resolve_entities: 'true'}
  - call: '*.setFeature'
    when: {0: '.*feature_external_ges', 1: 'true'}
parsers: (json|yaml|tomllib|pickle).(safe_)?loads? (xml|lxml|defusedxml).*
paths:
  - call: (io.|codecs.|aiofiles.)?open flask.send_file ~FileResponse os.(remove|unlink|rmdir|listdir|makedirs|mkdir)
    value: [0, file, path]
  - call: shutil.(copy|copy2|copyfile|copytree|move|rmtree) os.(rename|replace)
    value: [0, 1]
  - call: '*.(read_text|read_bytes|write_text|write_bytes|unlink|open|mkdir|rmdir|touch|iterdir)'
    value: [receiver]
  - call: ~(*file|upload*|f|files).save flask.send_from_directory
extractions:
  - call: tarfile.*.extractall ~(tar|tarball).extractall
    unless: {filter: '.*', members: '.*'}
urls:
  - call: (requests|httpx|aiohttp|urllib3)(.*)?.(get|post|put|patch|delete|head) ~urlopen urllib.request.(Request|urlretrieve)
    value: [0, url]
  - call: (requests|httpx)(.*)?.(request|stream)
    value: [1, url]
redirects:
  - call: ~(redirect|HttpResponse(Permanent)?Redirect|RedirectResponse|HTTPFound)
    value: [0, url, location]
unverified_tokens:
  - call: ~jwt.decode
    when: {verify_signature: 'false'}
  - call: ~jwt.decode
    when: {verify: 'false'}
  - call: ~jwt.get_unverified_claims

cors:
  - call: ~(add_middleware|Middleware|CORSMiddleware)
    when: {allow_origins: '\*', allow_credentials: 'true'}
  - call: ~(add_middleware|Middleware|CORSMiddleware)
    when: {allow_origin_regex: '\.\*', allow_credentials: 'true'}
  - call: flask_cors.(CORS|cross_origin)
    when: {supports_credentials: 'true', origins: '\*'}
  - call: flask_cors.CORS
    when: {supports_credentials: 'true'}
    unless: {origins: '.*', resources: '.*'}
    nowhere: cors_origins
  - assign: CORS_(ALLOW_ALL_ORIGINS|ORIGIN_ALLOW_ALL)
    when: {0: 'true'}
    beside: cors_credentials
cors_origins:
  - assign: ~CORS_(ORIGINS|RESOURCES)
  - call: ~config.(update|from_mapping|from_prefixed_env|from_envvar|from_file)
cors_credentials:
  - assign: CORS_ALLOW_CREDENTIALS
    when: {0: 'true'}
cors_settings:
  - imports: flask_cors* *.cors
  - assign: CORS_*
readable_cookies:
  - assign: ~SESSION_COOKIE_HTTPONLY
    when: {0: 'false'}
  - call: '*.update'
    when: {SESSION_COOKIE_HTTPONLY: 'false'}
  - call: '*.set_cookie'
    when: {0: '(?!.*[cx]srf).*(?:sess|sid|auth|token|jwt).*', httponly: 'false'}
cookies:
  - call: '*.set_cookie'
  - assign: ~SESSION_COOKIE_*
modes:
  - call: os.[fl]?chmod
    value: [1, mode]
  - call: '*.chmod'

unverified_tls:
  - assign: '*.verify'
    when: {0: 'false'}
    beside: network
  - call: (requests|httpx|niquests|hvac|boto3).* ~(session|client|http).(get|post|put|patch|delete|head|request)
    when: {verify: 'false'}
  - assign: ~(*session|s|sess|*client).verify ~check_hostname
    when: {0: 'false'}
  - assign: ~verify_mode ssl._create_default_https_context
    when: {0: '.*(?:CERT_NONE|_create_unverified_context)'}
  - call: ssl._create_unverified_context
  - call: ~(wrap_socket|PoolManager|HTTPSConnectionPool|Redis|from_url)
    when: {all: '.*CERT_NONE'}
  - call: aiohttp.*
    when: {ssl: 'false'}
  - call: aiohttp.*
    when: {verify_ssl: 'false'}
  - call: ~(Elasticsearch|OpenSearch)
    when: {verify_certs: 'false'}
network:
  - imports: requests* httpx* aiohttp* urllib3* urllib.request http.client ssl smtplib
broken_ciphers:
  - call: Crypto(dome)?.Cipher.(DES|DES3|ARC2|ARC4|Blowfish).new ~algorithms.(TripleDES|ARC4|Blowfish|IDEA) ~modes.ECB
  - call: ~AES.new
    when: {all: '.*MODE_ECB'}
  - call: ssl.(SSLContext|wrap_socket)
    when: {all: '.*PROTOCOL_(?:SSLv[23]|TLSv1|TLSv1_1)'}
  - assign: '*.minimum_version'
    when: {0: '.*\.(?:SSLv3|TLSv1|TLSv1_1)'}
  - call: ~RSA.generate ~rsa.(generate_private_key|newkeys)
    when: {all: '512|768|1024'}
cryptography:
  - imports: Crypto* cryptography* ssl rsa
keys:
  - call: ~jwt.(encode|decode)
    value: [1, key]
  - call: ~AES.new ~Fernet ~AESGCM ~algorithms.AES itsdangerous.*(Serializer|Signer)
    value: [0, key, secret_key]
weak_hashes:
  - call: hashlib.(md5|sha1) ~Hash.(MD5|SHA1?).new ~hashes.(MD5|SHA1)
    unless: {usedforsecurity: 'false'}
  - call: hashlib.new
    when: {0: 'md[45]|sha-?1'}
    unless: {usedforsecurity: 'false'}
    value: [1]
fast_hashes: hashlib.(md5|sha1|sha224|sha256|sha384|sha512|sha3_*|blake2*|new)(.update)?
weak_random: (numpy.)?random.(Random.)?(random|randint|randrange|choice|choices|sample|getrandbits|randbytes) uuid.uuid1

raw_html:
  - call: ~mark_safe ~Markup ~SafeString
  - call: ~(HTMLResponse|Response.html) sanic.html
    value: [0, content]
  - call: ~(markdown|html)
    when: {unsafe_allow_html: 'true'}
  - call: aiohttp.web.Response
    when: {content_type: text/html}
    value: [text, body]
responses:
  - call: ~(HttpResponse(BadRequest|NotFound|Forbidden|ServerError)?|Response|make_response) self.write
    value: [0, content]
    unless: {all: '(?:text/(?!html)|application/|image/(?!svg)).*'}
type_setters:
  - assign: '*.(mimetype|content_type|Content-(Type|Disposition))'
    unless: {0: '.*html.*'}
text_is_a_page:
  - imports: flask quart bottle
  - call: ~(FastAPI|APIRouter)
    when: {default_response_class: '.*HTMLResponse'}
# Where text is sent as HTML whether or not it holds markup
returns_html:
  - imports: flask quart bottle
html_by_default: ~(HttpResponse(BadRequest|NotFound|Forbidden|ServerError)?) (flask|quart).(Response|make_response)
escaping_off:
  - call: jinja2(.*)?.Environment
    unless: {autoescape: '(?!false).*'}
  - entry: autoescape
    when: {0: 'false'}

catch_all: (builtins.)?(Base)?Exception
exits: sys.exit ~abort ~(reraise|raise_*|set_exception|handle_*(exception|error))
unlimited_calls:
  - call: requests.(?-i:get|post|put|patch|delete|head|options|request)
    unless: {timeout: '(?!null).*'}
    beside: network
  - call: requests.Session.(get|post|put|patch|delete|head|options|request)
    unless: {timeout: '(?!null).*'}
    client: sessions
  - call: urllib.request.urlopen http.client.HTTPS?Connection
    unless: {timeout: '(?!null).*', 2: '.*'}
    nowhere: socket_timeouts
  - call: smtplib.SMTP(_SSL)?
    unless: {timeout: '(?!null).*', 3: '.*'}
    nowhere: socket_timeouts
  - call: httpx.*
    when: {timeout: 'null'}
outbound:
  - call: (requests|httpx|aiohttp|urllib3|smtplib).* urllib.request.urlopen http.client.HTTPS?Connection
doubtful_waits:
  - call: socket.create_connection
    unless: {timeout: '(?!null).*', 1: '.*'}
    nowhere: socket_timeouts
  - call: (imaplib.IMAP4|poplib.POP3)(_SSL)? ftplib.FTP(_TLS)? urllib3.(PoolManager|request)
    unless: {timeout: '(?!null).*'}
    nowhere: socket_timeouts
socket_timeouts: socket.setdefaulttimeout
sessions: requests.(sessions.)?Session
session_changes:
  - call: '*.mount'
    value: [1]
  - assign: '*.(request|send|get|post)'
blocking:
  - call: time.sleep requests.(get|post|put|patch|delete|head|request) urllib.request.urlopen httpx.(get|post|put|patch|delete)
  - call: requests.Session.(get|post|put|patch|delete|head|request)
    client: sessions
endless_retries:
  - call: tenacity.(retry|Retrying|AsyncRetrying)
    unless: {stop: '.*'}
  - call: tenacity.(retry|Retrying|AsyncRetrying)
    unless: {wait: '.*'}
  - call: backoff.on_*
    unless: {max_tries: '.*', max_time: '.*'}
  - call: ~(task|shared_task|retry)
    when: {max_retries: 'null'}
resources: >-
  (io.|codecs.|gzip.|bz2.|tarfile.|os.fd)?open zipfile.ZipFile socket.(socket|create_connection) urllib.request.urlopen
  (sqlite3|psycopg2?|pymysql|MySQLdb|mysql.connector|pyodbc|asyncpg|aiosqlite|duckdb).connect ~(engine|pool).(connect|getconn)
  smtplib.SMTP(_SSL)? ftplib.FTP aiohttp.ClientSession httpx.(Async)?Client ~SessionLocal sql(alchemy.orm|model).Session
  pathlib.Path.open
locks: "*.acquire"
racy_temporary_files: tempfile.mktemp os.(tempnam|tmpnam)
temporary_files: tempfile.*
writes: ~(session|db).commit
request_transactions:
  - entry: ATOMIC_REQUESTS
    when: {0: 'true'}
  - assign: '*.ATOMIC_REQUESTS'
    when: {0: 'true'}
consumers:
  - call: ~(shared_task|(app|celery*|huey|broker).task|dramatiq.actor|rq.*job|subscriber)
    use: decorator
  - call: ~(basic_consume|receive_message|*KafkaConsumer) confluent_kafka.Consumer

debug:
  - assign: (?-i:DEBUG)
    when: {0: 'true'}
    beside: web_settings
  - assign: ~(app|application).(debug|config.DEBUG)
    when: {0: 'true'}
  - call: ~(*app|application|socketio|Flask|Dash).run(_server)? ~(FastAPI|Starlette|Sanic|Litestar) bottle.run
    when: {debug: 'true'}
  - call: ~config.(update|from_mapping)
    when: {DEBUG: 'true'}
debug_defaults:
  - call: ~Env
    when: {DEBUG: 'true'}
debug_flags:
  - assign: (?-i:DEBUG) ~(app|application).(debug|config.DEBUG)
settings_classes: ~BaseSettings
csrf_off:
  - assign: ~(WTF_CSRF_ENABLED|WTF_CSRF_CHECK_DEFAULT|JWT_COOKIE_CSRF_PROTECT)
    when: {0: 'false'}
  - assign: (?-i:MIDDLEWARE)
    when: {0: '.*\.SessionMiddleware'}
    not_beside: csrf_middleware
csrf_exempt: ~csrf_exempt ~csrf.exempt
session_guards: ~(login|permission|staff_member)_required
csrf_middleware:
  - assign: MIDDLEWARE*
    when: {0: '.*csrf.*'}
plain_cookies:
  - assign: ~(SESSION|JWT|REMEMBER)_COOKIE_SECURE
    when: {0: 'false'}
  - call: ~(add_middleware|Middleware)
    when: {0: '.*SessionMiddleware', https_only: 'false'}
never_expires:
  - call: ~jwt.decode
    when: {verify_exp: 'false'}
    unless: {verify_signature: 'false'}
plain_passwords:
  - assign: (?-i:PASSWORD_HASHERS)
    when: {0: '.*(?:MD5|SHA1|Crypt)PasswordHasher'}
    unless: {0: '.*\.(?:Argon2|PBKDF2|BCrypt|Scrypt)\w*'}
any_host:
  - assign: (?-i:ALLOWED_HOSTS)
    when: {0: '\*'}
  - call: ~(*env*|config|list) ~environ.get
    when: {0: '(?:django_)?allowed_hosts', all: '\*'}
open_by_default:
  - assign: REST_FRAMEWORK
    when: {DEFAULT_PERMISSION_CLASSES: '.*AllowAny'}
  - assign: REST_FRAMEWORK
    when: {DEFAULT_AUTHENTICATION_CLASSES: '.*'}
    unless: {DEFAULT_PERMISSION_CLASSES: '.*'}
web_settings:
  - assign: INSTALLED_APPS ALLOWED_HOSTS SECRET_KEY DATABASES ROOT_URLCONF SQLALCHEMY_*
  - imports: '*settings* .base .common'
frameworks:
  - imports: flask* django* fastapi* starlette* sanic* bottle dash litestar* tornado*
environment: os.(getenv|environ) decouple.config
debuggers: breakpoint ~(*pdb*|pudb|rdb|__import__).set_trace IPython.embed
logs:
  - call: print
    value: [all]

tables:
  - extends: django(.*)?.models.Model db.Model tortoise(.*)?.Model
  - assign: __tablename__
  - extends: ~SQLModel
    beside: databases
    beside: table_keys
table_keys:
  - call: ~Field
    when: {primary_key: 'true'}
destructive: ~(drop_table|drop_column) ~migrations.(RemoveField|DeleteModel)
rebuilds: ~(db|metadata).drop_all
suppressions:
  - call: contextlib.suppress
    when: {all: '(?:Base)?Exception'}
local_errors: '*'  # unless external_errors has it
new_errors: ~(?-i:[A-Z]\w+)
retry_policies: tenacity.* backoff.on_* stamina.retry* ~Retry
