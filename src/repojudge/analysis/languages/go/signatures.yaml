sql:
  - call: '*sql.(DB|Tx).(Query|QueryRow|Exec|Prepare) ~(db|tx).(Raw|Group)'
  - call: '*gorm.DB(.*)?.(Raw|Exec|Group|Joins|Table) *gorm.Expr *squirrel.(Expr|*.(OrderBy|GroupBy|From)) *sqlx.(DB|Tx).(Query(Row)?x?|(Must|Named)?Exec)'
  - call: '*gorm.DB(.*)?.Order ~(db|tx).Order'
    unless: {0: '.*clause.*'}
  - call: '*sqlx.(DB|Tx).(Select|Get) *pgx*.(Conn|Pool|Tx).(Query|QueryRow|Exec)'
    value: [1]
  - call: '*.(Select|Get)Context'
    value: [2]
  - call: '*.(Query(Row)?x?|(Must|Named)?Exec|Preparex?)Context'
    value: [1]
  - call: ~(Order|Column|Table|Group)Expr ~NewRaw *bun.Safe *goqu*.(L|Literal)
  # GORM takes a lone string for a condition, and not for a key
  - call: '*gorm.DB(.*)?.(First|Take|Last|Find|Delete)'
    types: {1: string}
    unless: {2: '.*'}
    value: [1]
  - call: ~(db|tx|gorm)(.*)?.(First|Take|Last|Find|Delete)
    when: {1: '.*(?:\.(?:Param|Params|Query|QueryParam|PathValue|FormValue|URLParam)|mux\.Vars\(\)\[\])'}
    unless: {2: '.*'}
    value: [1]
    somewhere: gorm
preparers: "*.(Prepare*|Stmt*)"
prepared_statements: "*(stmt*|statement|Prepare*).(Must)?(Exec|Query|Select|Get)*"
shell:
  - call: '*ssh.*Session.(Run|Start|Output|CombinedOutput)'
programs:
  - call: ~(os/)?exec.Command syscall.Exec os.StartProcess
    value: [all]
  - call: ~(os/)?exec.CommandContext
    value: [1, 2, 3, 4]
code:
  - call: '*template.New(.*)?.Parse *(goja|otto).*.(Run|RunString) *.DoString'
entities:
  - call: '*libxml2*.*'
    when: {all: '.*XMLParseNoEnt'}
parsers: "*(json|xml|yaml*|gob).(Unmarshal|NewDecoder)"
paths:
  - call: os.(Open|OpenFile|Create|ReadFile|WriteFile|Remove|RemoveAll|ReadDir|MkdirAll) *ioutil.(ReadFile|WriteFile) ~(c|ctx).(File|FileAttachment|SendFile)
  - call: '*afero.Fs.(Open|OpenFile|Create|Remove|RemoveAll|MkdirAll) os.Mkdir'
  - call: os.(Rename|Symlink) *afero.(ReadFile|WriteFile)
    value: [0, 1]
  - call: '*http.ServeFile'
    value: [2]
  - call: '*.SaveUploadedFile'
    value: [1]
urls:
  - call: '*http.(Client.)?(Get|Post|Head|PostForm) ~*client.(Get|Post|Head)'
  - call: '*http.NewRequest'
    value: [1]
  - call: '*http.NewRequestWithContext'
    value: [2]
redirects:
  - call: '*.Redirect'
    value: [0, 1, 2]
  - call: '*.Header(.Set)?'
    when: {0: Location}
    value: [1]
unverified_tokens: "*.ParseUnverified"

cors:
  - call: '*cors.(Options|Config)'
    when: {AllowedOrigins: 'https?://\*', AllowCredentials: 'true'}
  - returns: ~(AllowOrigin(Request|WithContext)?Func|AllowOriginsFunc)
    when: {0: 'true'}
    statements: 1
    beside: cors_credentials
cors_credentials:
  - call: '*.(Options|Config|CORSConfig)'
    when: {AllowCredentials: 'true'}
cors_settings:
  - imports: '*/cors'
readable_cookies:
  - call: '*http.Cookie'
    when: {Name: '(?!.*[cx]srf).*(?:sess|sid|auth|token|jwt).*', HttpOnly: 'false'}
  - call: '*sessions.Options'
    when: {HttpOnly: 'false'}
cookies: "*http.Cookie *.SetCookie"
modes:
  - call: os.Chmod
    value: [1]

unverified_tls:
  - call: '*tls.Config'
    when: {InsecureSkipVerify: 'true'}
    unless: {VerifyPeerCertificate: '.*', VerifyConnection: '.*'}
  - assign: '*.InsecureSkipVerify'
    when: {0: 'true'}
network:
  - imports: net/http crypto/tls
broken_ciphers:
  - call: crypto/(des|rc4).New* *blowfish.NewCipher
  - call: '*tls.Config'
    when: {MinVersion: '.*Version(?:SSL30|TLS1[01])'}
  - call: '*rsa.GenerateKey'
    when: {1: '512|768|1024'}
cryptography:
  - imports: crypto/* golang.org/x/crypto/*
keys:
  - call: '*.SignedString *aes.NewCipher *.NewCookieStore'
weak_hashes: crypto/(md5|sha1).(New|Sum)
fast_hashes: crypto/sha(256|512).Sum* crypto/(md5|sha*).New.Write
weak_random: math/rand(/v2)?(.*)?.(Int*|Uint*|Read|N|Float*|Perm)

raw_html:
  - call: html/template.(HTML|JS|HTMLAttr)
  - call: '*echo*.Context.HTML(Blob)?'
    value: [1]
  - call: '*.(Data|Blob)'
    when: {1: 'text/html.*'}
    value: [2]
responses:
  - call: fmt.Fprint(f|ln)? io.WriteString
    when: {0: w|rw|.*Writer}
    value: [1, 2, 3, 4]
  - call: ~(w|rw|Writer|ResponseWriter).Write(String)?

unlimited_calls:
  - call: net/http.(DefaultClient.)?(Get|Post|Head|PostForm)
    nowhere: default_timeouts
  - call: net/http.Client
    unless: {Timeout: '.*', Transport: '.*'}
    not_beside: deadlines
  - call: net/http.DefaultClient.Do
    not_beside: deadlines
doubtful_waits:
  - call: net/http.Client
    when: {Transport: '.*'}
    unless: {Timeout: '.*'}
    not_beside: deadlines
  - call: net.Dial crypto/tls.Dial net/smtp.(Dial|SendMail)
    not_beside: connection_deadlines
connection_deadlines: '*.Set*Deadline'
sends_request: ~(*client|Client).(Do|Get|Post|PostForm|Head)
deadlines:
  - call: '*.(NewRequestWithContext|WithContext|WithTimeout|WithDeadline)'
  - assign: '*.Timeout'
outbound: net/http.(Client|Get|Post|Head|PostForm|NewRequest*|DefaultClient.*)
default_timeouts:
  - assign: '*http.DefaultClient(.Timeout)?'
unlimited_servers:
  - call: net/http.(ListenAndServe|Serve)(TLS)?
  - call: net/http.Server
    unless: {ReadTimeout: '.*', ReadHeaderTimeout: '.*'}
    not_beside: read_limits
read_limits:
  - assign: '*.Read(Header)?Timeout'
servers: net/http.(Server|(ListenAndServe|Serve)(TLS)?)
resources: >-
  os.(Open|OpenFile|Create|CreateTemp) net.Dial(Timeout|TCP|UDP|Unix)? net/http.(Get|Post|PostForm) ~(*client|DefaultClient).Do net/http.Client.(Get|Post|Do)
  ~(db|tx|conn|pool|stmt).Query(Context|x)? ~(db|conn|pool).(Begin*|Prepare|PrepareContext|Preparex) archive/zip.OpenReader
releases: ~(Rollback|Commit)
locks: "*.(Lock|RLock)"
writes: ~(db|tx|gorm.DB).*.(Update*|Delete|Create|Save)
consumers: "*.(Consume|ConsumeClaim|QueueSubscribe|ReadMessage|FetchMessage|ReceiveMessage) ~(nc|js|sub|subscription).(Subscribe|Receive)"

debug:
  - call: '*gin.SetMode'
    when: {0: '.*DebugMode|debug'}
  - assign: (e|echo).Debug
    when: {0: 'true'}
    beside: frameworks
profilers:
  - imports: net/http/pprof
    beside: default_servers
default_servers:
  - call: net/http.ListenAndServe(TLS)?
    when: {0: '(?:0\.0\.0\.0)?:.*', all: 'null'}
frameworks:
  - imports: '*/gin-gonic/gin */labstack/echo*'
environment: os.(Getenv|LookupEnv)
debuggers: runtime.Breakpoint
logs:
  - call: fmt.Print(f|ln)? *(slog|logrus|log).(Print*|Info*|Debug*|Warn*|Error*|Fatal*) *.(Msgf?|Str)
    value: [all]

tables:
  - extends: '*gorm.Model'
destructive: "*.(DropTable|DropColumn)"
migrators: "*.AutoMigrate"
discards:
  - assign: _
cannot_fail: '*'  # an error is returned, not thrown
local_calls: >-
  (strconv|strings|bytes|errors|regexp|time|slices|maps|sort|unicode*|net/url|net/mail|net/netip|mime|path|html|encoding/*|math).*
  net.(SplitHostPort|Parse*) ~(rune|int*|uint*|float*|io.LimitReader) fmt.Errorf yield fmt.Sp* fmt.Ssc* ~(Hostname|IsAbs|ResolveReference|Error|byte|rune|Html|Cookie|Token)
  ~(String|Len|Write(String|Byte|Rune)|Grow) golang.org/x/net/html.*
may_be_ignored: >-
  ~(Attr|NewWriter*|Html|BasicAuth|RowsAffected|LastInsertId|Hostname|Getwd|UserHomeDir|Caller|With(Cancel|Timeout|Deadline)|Copy|Shutdown|Stop)
  ~(Parse(Bool|Form)|*Cookie|*Query|*Form|Close|Write*|Fprint*|Print*|Rollback|Remove*|Get*|Load*|Lookup*|Cut*|Split*|Value|Flush|Sync|Encode|Set*Deadline)
new_errors: errors.New fmt.Errorf status.Errorf?
exits: ~(http.Error|Abort*)
unchecked_results:
  - call: ~(Unmarshal|Decode|Exec|ExecContext|Commit|WriteFile|Rename|MkdirAll|ShouldBind*) ~(row|rows|QueryRow*).Scan
    use: statement
  - call: ~(db|tx)(.*)?.(Create|Save|Updates?|Delete)
    use: statement
    somewhere: gorm
gorm:
  - imports: '*gorm'
  - imports: gorm.io/* */jinzhu/gorm
