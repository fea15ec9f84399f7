sql:
  - call: ~(*jdbc|*jdbc*(Template|Operations)*|(create|prepare|Prepared|Callable)?Statement|stmt).(query*|update|execute*|addBatch) ~(create(Native|SQL)?Query|prepareCall)
  - call: ~DSL.(condition|field|table|sql|query|resultQuery) ~JpaSort.unsafe ~Restrictions.sqlRestriction
  - call: ~(list|find|count|delete|update|stream)
    when: {0: '.*(?:[\w.] ?[=<>]| like | in |order by ).*\{\}.*'}
    somewhere: panache
  - call: ~(*wrapper|lambdaQuery|query)(.*)?.(last|apply)
    somewhere: mybatis_plus
  - call: ~PageHelper.orderBy
  - call: ~PageHelper.startPage
    value: [2]
panache:
  - imports: io.quarkus.hibernate.*.panache*
mybatis_plus:
  - imports: com.baomidou.mybatisplus*
sql_templates:
  - call: ~(Select|Insert|Update|Delete)
    use: decorator
    when: {all: '.*\$\{.*'}
includes: ~Class.forName
shell:
  - call: ~(Runtime(.getRuntime)?|rt).exec
shell_unless_list: ~(Runtime(.getRuntime)?|rt).exec
programs:
  - call: ~ProcessBuilder(.command)? ~(Runtime(.getRuntime)?|rt).exec ~(pb|builder|processBuilder).command
    value: [all]
code:
  - call: ~((*script|js)?engine|getEngineBy*).eval ~GroovyShell.(evaluate|parse) ~(MVEL.eval|Ognl.getValue) ~Eval.me
  - call: ~(*ExpressionParser|spel*).parseExpression ~Initial(Dir)?Context.lookup
  - call: '*.parseExpression'
    beside: spring_expressions
spring_expressions:
  - imports: org.springframework.expression*
loaders:
  - call: ~(ObjectInputStream|XMLDecoder) ~SerializationUtils.deserialize *.fromXML
  - call: '*.(enableDefaultTyping|activateDefaultTyping)'
  - call: ~yaml.load(All)?
    not_beside: safe_yaml
raw_html:
  - call: ~(ctx|context).html
loader_switches: "*.(enableDefaultTyping|activateDefaultTyping)"
safe_yaml: ~SafeConstructor
entities:
  - call: >-
      ~(DocumentBuilder|SAXParser|XMLInput|Transformer|Schema)Factory.new(Instance|Factory|DefaultInstance)
      ~(SAXReader|SAXBuilder) ~XMLReaderFactory.createXMLReader
    not_beside: hardened_xml
hardened_xml:
  - call: '*.setFeature'
    when: {0: '.*disallow-doctype-decl', 1: 'true'}
  - call: '*.set(Feature|Property|Attribute)'
    when: {0: '.*(?:external|SUPPORT_DTD).*', 1: '(?:.*false)?'}
parsers: "*.(readValue|fromJson) ~*Factory.newDocumentBuilder"
paths:
  - call: ~(File|File(Input|Output)Stream|FileReader|FileWriter|RandomAccessFile|FileSystemResource|UrlResource|PathResource|ClassPathResource) ~Paths.get ~Path.of
    value: [all]
  - call: ~Files.(read*|write*|delete*|move|new*Stream|lines|createDirector*) *.transferTo
  - call: ~Files.(copy|move)
    value: [1]
  - call: ~Files.copy
    unless: {0: '.*(?:Stream|\bin)'}
urls:
  - call: ~(URL|HttpGet|HttpPost) ~URI.create ~Jsoup.connect *.((get|post)For(Object|Entity)|exchange) *.(get|post|put|delete|newBuilder).uri
redirects:
  - returns: '*'
    when: {0: 'redirect:.*'}
  - call: '*.sendRedirect ~RedirectView'
unverified_tokens: ~JWT.decode *.(parseClaimsJwt|parseUnsecuredClaims)

cors:
  - call: ~CrossOrigin
    when: {originPatterns: '\*', allowCredentials: 'true'}
  - call: '*.((set)?allowedOriginPatterns|addAllowedOriginPattern)'
    when: {0: '\*'}
    beside: cors_credentials
cors_credentials:
  - call: '*.(set)?allowCredentials'
    when: {0: 'true'}
cors_settings: ~(CrossOrigin|CorsConfiguration) *.allowedOrigin*
readable_cookies:
  - call: ~(*session*|auth*).setHttpOnly
    when: {0: 'false'}
cookies: "*.setHttpOnly ~Cookie"
modes:
  - call: ~PosixFilePermissions.fromString

unverified_tls:
  - call: ~(NoopHostnameVerifier|TrustAllStrategy|AllowAllHostnameVerifier)
  - call: "*.(*HostnameVerifier|trustManager|loadTrustMaterial) ~SSLConnectionSocketFactory"
    when: {all: '.*(?:(?:NoopHostnameVerifier|InsecureTrustManagerFactory|TrustAllStrategy)\.INSTANCE|ALLOW_ALL_HOSTNAME_VERIFIER)'}
  - function: ~checkServerTrusted
    statements: 0
    beside: trust_managers
  - returns: '*HostnameVerifier(.verify)? *.loadTrustMaterial'
    when: {0: 'true'}
    statements: 1
trust_managers:
  - extends: ~X509*TrustManager
  - call: ~X509*TrustManager
network:
  - imports: javax.net.* java.net(.http*|.URL|.HttpURLConnection)? okhttp3.* org.apache.(http|hc).*
broken_ciphers:
  - call: ~Cipher.getInstance
    when: {0: '(?:DES|DESede|RC[24]|ARCFOUR|Blowfish)(?:/.*)?|AES(?:/ECB.*)?'}
  - call: ~SSLContext.getInstance
    when: {0: 'SSLv[23]|TLSv1(?:\.1)?'}
  - call: ~KeyPairGenerator(.getInstance)?.initialize
    when: {0: '512|768|1024'}
    beside: rsa
rsa:
  - call: ~KeyPairGenerator.getInstance
    when: {0: RSA|DSA}
cryptography:
  - imports: javax.crypto* javax.net.ssl* java.security.KeyPair*
keys:
  - call: ~SecretKeySpec ~Algorithm.HMAC* ~Keys.hmacShaKeyFor *.setSigningKey
  - call: '*.signWith'
    value: [1]
weak_hashes:
  - call: ~MessageDigest.getInstance
    when: {0: 'MD[245]|SHA-?1?'}
    value: []
  - call: ~DigestUtils.(md5*|sha1*|shaHex) ~Hashing.(md5|sha1)
fast_hashes: ~DigestUtils.sha(256|512)* *.digest ~MessageDigest.update
weak_random: ~Math.random (java.util.)?Random(.next*)? ~ThreadLocalRandom.current ~RandomStringUtils.random*

responses:
  - call: '*.getWriter.(print|println|write|append|printf) ~(out|writer|PrintWriter).(print|println|write|printf)'
    value: [all]
    beside: servlets
  - call: '*ResponseEntity.(ok|*.body)'
object_responses: "*ResponseEntity.*"
text_is_a_page:
  - imports: org.springframework.web.bind.annotation.*
servlets:
  - imports: '*.servlet.*'

catch_all: (java.lang.)?(Exception|Throwable|RuntimeException)
exits: System.exit *.(completeExceptionally|onError|rethrow|propagate)
unlimited_calls:
  - call: ~HttpClient.newHttpClient ~HttpRequest.newBuilder
    not_beside: deadlines
  - call: '*.openConnection ~URL.openStream'
    not_beside: deadlines
    beside: network
  - call: ~RestTemplate
    unless: {0: '.*'}
    not_beside: deadlines
doubtful_waits:
  - call: >-
      ~WebClient.(create|builder) ~RestClient.(create|builder) ~HttpClients.createDefault ~ClientBuilder.newClient
      ~RestTemplateBuilder.build
    not_beside: client_limits
client_limits: "*.(*timeout*|clientConnector|requestFactory|setDefaultRequestConfig)"
deadlines: "*.(timeout|setReadTimeout|readTimeout|orTimeout|setRequestFactory)"
outbound: ~(HttpClient|HttpRequest).new* *.openConnection ~(RestTemplate|OkHttpClient)
endless_retries:
  - call: ~(Retryable|maxAttempts|withMaxRetries)
    when: {all: '.*MAX_VALUE|-1'}
resources: >-
  ~(File(Input|Output)Stream|File(Reader|Writer)|RandomAccessFile|(Server)?Socket|ZipFile|JarFile)
  ~Files.(new(Input|Output)Stream|newBuffered*|lines|list|walk) ~(DriverManager|*dataSource|ds|pool).getConnection *.openStream
  *.newCall.execute ~CloseableHttpClient.execute
locks: "*.(lock|lockInterruptibly)"
consumers:
  - call: ~((Kafka|Rabbit|Jms|Sqs|Stream)Listener|Incoming)
    use: decorator
  - function: '*.onMessage'

debug:
  - call: ~EnableWebSecurity
    when: {debug: 'true'}
settings_classes: ~ConfigurationProperties
csrf_off:
  - call: '*.csrf.disable csrf.disable'
    beside: cookie_logins
  - call: '*.csrf'
    when: {0: '.*disable'}
    beside: cookie_logins
cookie_logins:
  - call: '*.(formLogin|oauth2Login|rememberMe)'
    unless: {0: '.*disable'}
    not_beside: stateless
stateless:
  - call: '*.sessionCreationPolicy'
    when: {0: '.*STATELESS'}
plain_passwords: ~NoOpPasswordEncoder.getInstance ~(MessageDigest|Standard|Md[45]|LdapSha)PasswordEncoder
open_by_default: '*.anyRequest.permitAll'
frameworks:
  - imports: org.springframework.*
environment: System.getenv
logs:
  - call: System.(out|err).print*
    value: [all]

tables:
  - call: (javax|jakarta).persistence.Entity
  - call: Entity
    use: decorator
    beside: databases
class_filters: "*.setObjectInputFilter *.allowTypes*"
local_errors: ~(NumberFormat|*IndexOutOfBounds|NoSuch*|NullPointer|ClassCast|ClassNotFound|Interrupted)Exception
retry_policies: ~(Retryable|RetryTemplate|RetryPolicy.*)
