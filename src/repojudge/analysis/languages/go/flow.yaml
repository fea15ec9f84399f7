request: >-
  *http.Request.(FormValue|PostFormValue|PathValue|FormFile|Form|PostForm|MultipartForm|Body|Header|Cookie|Referer|UserAgent|BasicAuth)
  *http.Request.(RequestURI|URL.(Query|Path|RawQuery)) *mux.Vars *httprouter.Params.ByName *chi*.URLParam
  *(gin|echo*).Context.(Query*|DefaultQuery|Param|PostForm*|DefaultPostForm|FormValue|FormFile|GetHeader|GetQuery|Cookie)
  *(gin|echo*).Context.(Should|Must)?Bind*
  ~(c|ctx|*Context).Request.(*FormValue|PathValue|FormFile|Form|PostForm|Body|Header|Cookie|URL.(Query|Path|RawQuery))
  *fiber*.Ctx.(Query|Params|FormValue|Get|Cookies|Body|(Body|Query)Parser)
  *connect*.Request.Msg *events.APIGateway*Request.(*Parameters|Body|Headers)
request_methods: "(*FormValue|PathValue|FormFile|Cookies?|Referer|UserAgent|BasicAuth|ByName|*Query*|Params?|*PostForm*|GetHeader|Body|Request)"
field_getters: (?-i:Get[A-Z]*)
context_readers: "*.Value *(gin|echo*).Context.(Get|MustGet|GetString) *fiber*.Ctx.Locals"
context_writers:
  - {call: context.WithValue, value: [1, 2]}
  - {call: '~(c|ctx).(Set|Locals)', value: [0, 1]}
two_results: strings.Cut *.(FormFile|BasicAuth) *path.Split
# Iterators, whose one loop variable is an item
sequences: strings.*Seq maps.(Keys|Values)
word_tests: net.ParseIP
membership_tests: slices.Index
schema_tests: "*.Struct(Ctx)?"
checks: strings.(Index|Contains)Func
numbers: >-
  net.ParseIP *netip.Parse* *uuid.(Must)?Parse strconv.(Atoi|Itoa|Format*) time.* ~(Unix*|EncodeToString|NewString) cap
  ~(Query|Params)(Int|Bool|Float)
unchanged: >-
  strings.(Cut*|Trim*|Split*|Fields|Title|NewReader|Repeat) bytes.(Trim*|New*) *(json|xml|yaml*).NewDecoder (io|*ioutil).(ReadAll|LimitReader)
  *url.(Parse*|*Unescape) *path.(Clean|Abs|Dir|FromSlash|Base|Ext|Split) slices.(Clone|Sorted|Compact) *.Bytes any *sqlx.(In|Named) *.Rebind
  slices.Collect *Encoding.DecodeString
codecs: "*.Rebind *Encoding.DecodeString"
combiners: cmp.Or fmt.Sprint(f|ln)? *url.JoinPath *lo.Ternary
reshapers: strconv.Quote *json.Marshal*
fillers: fmt.Fprint(f|ln)? io.WriteString copy
list_makers: make
channels: chan*
unmarshallers: ~(Unmarshal|Decode)
binders: "*.((Should|Must)?Bind*|(Body|Query)Parser)"
stored: "archive/(zip|tar).*Reader(.Next)? *.(Scan|StructScan) ~(db|tx).(*.)?(Get|Select|First|Find|Take)(Context)?"
trusted: context.With* os.(LookupEnv|TempDir|Getwd|Executable) flag viper */viper make new
replacers:
  - {call: '(strings|bytes).Replace(All)?', value: [0, 1, 2]}
  - {call: '*.ReplaceAll(Literal)?String(Func)?', value: [0, receiver, 1]}
capturers:
  - {call: '*.Find(All)?String(Submatch)?', value: [0, receiver]}
compilers: regexp.(Must)?Compile
pattern_tests: "*.Match(String)?"
sql_safe: "*(squirrel|goqu*|sqlbuilder).* <map>.Sanitize *pgx*.Identifier.Sanitize *bun.(Ident|In)"
shell_safe: "*shellescape.Quote *shellquote.Join"
path_safe: "*path.Base"
escapes_sanitised: "*bluemonday.*"
