sql:
  - call: mysql_query ~DB.(raw|select|statement|unprepared|insert|update|delete) ~(pdo|mysqli|wpdb).(query|exec|prepare|get_*)
  - call: pg_query
    unless: {1: '.*'}
  - call: mysqli_(query|multi_query|real_query|prepare) pg_query sqlsrv_query oci_parse
    value: [1]
prepared_statements: ~(stmt|statement|prepare).execute*
preparers: "*.prepare"
shell: exec shell_exec system passthru popen proc_open ~Process.(fromShellCommandline|run|start)
shell_unless_list: proc_open ~Process.(run|start)
programs: proc_open ~Process(.(run|start))?
code:
  - call: eval create_function *.createTemplate ~Blade.render
    value: [all]
includes: (include|require)(_once)?
loaders:
  - call: (maybe_)?unserialize
    unless: {allowed_classes: '(?!true).*'}
entities:
  - call: simplexml_load_* *.loadXML *.load SimpleXMLElement
    when: {all: '.*LIBXML_(?:NOENT|DTDLOAD)'}
parsers: json_decode unserialize simplexml_load_*
paths:
  - call: fopen readfile file file_get_contents file_put_contents unlink rmdir scandir ~response.(download|file)
  - call: ~(Storage(.disk)?|(?-i:File)).(get|put|download|delete|deleteDirectory|readStream|response) mkdir
  - call: move_uploaded_file
    value: [1]
  - call: copy rename *(file|upload*|image|photo|avatar).move ~Storage(.disk)?.(copy|move)
    value: [0, 1]
urls:
  - call: curl_init ~Http(.*)?.(get|post|head) ~*client.(get|post)
  - call: ~*client.(request|requestAsync) *Psr7.Request
    value: [1]
  - call: curl_setopt
    when: {1: CURLOPT_URL}
    value: [2]
redirects:
  - call: header
    when: {0: 'Location:.*'}
  - call: ~(redirect|wp_redirect|RedirectResponse) ~redirect.(to|away)

cors:
  - entry: allowed_origins(_patterns)?
    when: {0: '\W?\.?\*\W?'}
    beside: cors_credentials
cors_credentials:
  - entry: supports_credentials
    when: {0: 'true'}
cors_settings:
  - entry: allowed_origins
readable_cookies:
  - entry: http_only
    when: {0: 'false'}
    beside: session_settings
  - call: ini_set
    when: {0: session.cookie_httponly, 1: '0|false|off'}
  - call: setcookie
    when: {0: '(?!.*[cx]srf).*(?:sess|sid|auth|token|jwt).*', 1: '.+', 6: 'false'}
  - call: session_set_cookie_params
    when: {httponly: 'false'}
cookies: setcookie session_start session_set_cookie_params
modes:
  - call: chmod
    value: [1]

unverified_tls:
  - call: curl_setopt
    when: {1: 'CURLOPT_SSL_VERIFY(?:PEER|HOST)', 2: false|0}
  - entry: CURLOPT_SSL_VERIFY(PEER|HOST) verify_peer(_name)?
    when: {0: false|0}
  - call: ~(Client|request|get|post|put|withOptions)
    when: {verify: 'false'}
  - call: '*.withoutVerifying'
network:
  - call: curl_init stream_context_create ~Http.*
  - imports: GuzzleHttp.*
broken_ciphers:
  - call: openssl_(en|de)crypt
    when: {1: '(?:des|rc[24]|bf).*|.*ecb'}
  - call: mcrypt_(en|de)crypt
    when: {all: 'MCRYPT_(?:3?DES|RC[24]|BLOWFISH|MODE_ECB)'}
  - entry: private_key_bits
    when: {0: '512|768|1024'}
cryptography: (openssl|mcrypt|sodium)_*
keys:
  - call: ~JWT.encode
    value: [1]
  - call: openssl_(en|de)crypt
    value: [2]
weak_hashes:
  - call: md5 sha1
  - call: hash
    when: {0: 'md[45]|sha1'}
    value: [1]
fast_hashes:
  - call: hash
    value: [1]
weak_random: rand mt_rand uniqid lcg_value str_shuffle array_rand

responses:
  - call: echo print printf die exit ~response ~Response *.getBody.write
    value: [all]
type_setters:
  - call: header
    when: {0: 'content-type:(?!.*html).*'}
object_responses: "*.getBody.write"
html_by_default: response
echoes:
  - call: echo print
    value: [all]
raw_html: ~HtmlString

catch_all: ~(Exception|Throwable)
exits: exit die abort
unlimited_calls:
  - call: curl_init
    not_beside: deadlines
  - call: GuzzleHttp.Client
    unless: {timeout: '.*', 0: '.+'}
    not_beside: deadlines
deadlines:
  - call: curl_setopt
    when: {1: 'CURLOPT_TIMEOUT(?:_MS)?'}
  - entry: CURLOPT_TIMEOUT(_MS)? timeout
  - call: curl_setopt_array
    when: {1: '.+'}
outbound: curl_init GuzzleHttp.Client ~Http.(get|post|put|delete)
resources: fopen fsockopen popen opendir
writes:
  - call: ~(?-i:[A-Z][a-z]\w+)(?<!Builder)(?<!Factory)(?<!Carbon)(?<!Request)(?<!Response)(?<!Schema).(create|insert|destroy|updateOrCreate)
    when: {0: '.*'}
  - call: ~DB.table(.*)?.(insert|update|delete) *.(increment|decrement)
  - call: '*.(sync|syncWithoutDetaching|attach|detach|saveMany|createMany)'
    somewhere: eloquent
  - call: ~(em|entityManager|manager|getManager).flush
eloquent:
  - imports: Illuminate.Database.Eloquent.*
queued_mail: ~(*Mailable|*Notification)
consumers:
  - extends: ~(ShouldQueue|MessageHandlerInterface)
  - call: ~AsMessageHandler *.basic_consume

debug:
  - call: ini_set
    when: {0: display_errors, 1: '1|true|on'}
  - call: define
    when: {0: WP_DEBUG|YII_DEBUG|APP_DEBUG, 1: 'true'}
  - entry: debug
    when: {0: 'true'}
    beside: web_settings
session_settings:
  - entry: expire_on_close
plain_cookies:
  - entry: secure
    when: {0: 'false'}
    beside: session_settings
csrf_off:
  - assign: ~except
    when: {0: '/?\*'}
    beside: csrf_middleware
  - call: '*.validateCsrfTokens'
    when: {all: '/?\*'}
csrf_middleware:
  - imports: '*CsrfToken'
web_settings:
  - entry: providers cipher
frameworks:
  - imports: (Illuminate|Symfony.Component.HttpKernel|Slim|yii).*
  - call: ini_set
environment: getenv env _ENV
dumps: var_dump print_r dump
debuggers:
  - call: dd xdebug_break
  - call: '*.dd'
    unless: {0: '.*'}
logs:
  - call: error_log syslog
    value: [all]

tables:
  - extends: Illuminate.Database.Eloquent.Model
  - call: ~(ORM|Mapping).Entity
destructive: ~Schema.drop(IfExists)? *.(dropColumn|dropTable|truncate)
retry_policies: ~retry
