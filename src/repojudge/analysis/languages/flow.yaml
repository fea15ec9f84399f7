# How values flow, in every language. A language's own flow.yaml adds to each table. signatures.py has the notation.

# Calls whose result holds no text of their operands
numbers: >-
  ~(int|float|bool|len|length|size|count|abs|round|floor|ceil|sum|number|boolean|decimal|uuid|uuid4|randomUUID|range)
  ~parse(Int|Uint|Long|Float|Double|Bool|Boolean) ~(isoformat|strftime|toISOString|toFixed|hexdigest|indexOf|getTime)
  ~(password_hash|token_hex|token_urlsafe|now|utcnow|today|timestamp|slugify|slug|is(Empty|Blank|Present)|exists|(starts|ends)With|equals)
  Math.* ~(asInt|asLong|getInt|getLong|getSize|getDouble|getBoolean|toInt(eger)?) ~(clamp|hex)
number_types: >-
  ~(u?int(8|16|32|64)?|long|short|float(32|64)?|double|integer|number|bigint|bool|boolean|BigDecimal|Decimal|UUID)
  ~(LocalDate|LocalDateTime|Instant|date|datetime|Duration) time.(Time|Month)
container_types: ~(list|set|tuple|sequence|iterable|collection|array|optional|union|promise|none|null|undefined)
harmless_members: ~(length|tmp_name|pk|__name__|__class__|__table(name)?__|db_table|rowcount|lastrowid)

# Calls that hand on their receiver, or else their first argument
unchanged: >-
  ~(str|string|toString|[lr]?strip|[lr]?trim|Trim(Space|Start|End|Left|Right|Prefix|Suffix)|remove(pre|suf)fix)
  ~(lower|upper|casefold|to(Lower|Upper)(Case)?|strto(lower|upper)|capitalize|title|normalize|dedent|stripIndent)
  ~(decode|encode|getBytes|read|(raw)?urldecode|unquote(_plus)?|decodeURI(Component)?|stripslashes)
  ~(b64decode|urlsafe_b64decode|base64_decode|atob|gzuncompress|decompress|ByteArrayInputStream|BytesIO|Buffer.from)
  ~(r?split|splitlines|r?partition|slice|substr|substring|loads|json_decode|urlparse|urlsplit|parse_qsl?|unescape)
  ~(copy|deepcopy|clone|sorted|sort|reverse|reversed|to_?list|to_?array|to_?dict|model_dump|distinct|stream|unique)
  ~(basename|dirname|extname|splitext)
# Of those, `codecs` hand on their first argument whatever their receiver is.
# Those that make something with members out of text
decoders: ~(loads|parse*|json_decode|URL|URLSearchParams|urlparse|urlsplit|*Path|File|readTree|readValue|fromJson|*_json)
# A language lists what a request holds under `request`, and the methods among those names under `request_methods`.
# `request_getters` are those that other objects have too.
# The parts of a request in which each value is text
flat_request: "*.(args|GET|POST|(Post)?form|URL.Query|headers?|searchParams|params|path_params|query_params)"
# The parts of a request that the server fills in
server_facts: >-
  *(FILES|files).*.(size|error|content_length) *.(META|environ).(SERVER_*|REMOTE_ADDR|REQUEST_METHOD)
# A redirect to these stays on the site
own_address: ~(request|req).(url|base_url|path)
# The first two parameters of a function whose first is a request
handler_pairs: "*.res event.context"
# The names of a project's own interfaces that stand for a request
own_request_types: (Http*|Api|Auth*|Web|Server|Controller|Adapted)?(Request|Req|Context|Ctx|Event)
lookups: ~(get|getlist|getAll|getOrDefault|getFirst|pop|setdefault|getattr)
item_takers: ~(first|last|shift|at|next|findFirst|elementAt)
pair_makers: Object.fromEntries
key_takers: ~(keys|keySet|array_keys)
value_takers: ~(values|array_values)
pair_takers: ~(items|entries|entrySet|enumerate)
# Calls that hand on every operand
combiners: ~(join|concat|append|merge|format|formatted|min|max)
path_joiners: "*path.(join|resolve) ~(joinpath|File|Path|resolve|Paths.get|Path.of)"
intersections: ~(intersection|intersect|array_intersect)
# Calls that hand on every operand, in a form that may be harmless
reshapers: ~(repr|dumps|stringify|b64encode|base64_encode|btoa|addslashes|*real_escape_string)
# Calls whose result's members are made of their operands, in a way that is not known
converters: ~(parse|*camel*|validate_(python|json)|literal_eval|deserialize|str_getcsv|simplexml_load_string)
# Calls that give each item, or the result, to a function. Selectors keep the items for which it holds
iterators: "*.(map|flatMap|forEach|each|filter|find|some|every|reduce|allMatch|anyMatch|noneMatch) map filter"
selectors: ~(filter|find|array_filter)
visitors: "*.(forEach|each)"
continuations: "*.(then|ifPresent)"
# What a database returned
stored: >-
  ~(fetch(one|all|many|row|val|Column|_assoc|_array|Object)|scalars?|scalar_one*|one_or_none|firstOrFail|findOrFail)
  ~find(One*|Many|First*|Unique*|All*|ById*|By*|AndCount*) ~(query|execute)For* ~getResultList ~getSingleResult
  ~(?-i:objects).* ~get_object_or_404 ~(session|db).(get|query|exec|execute) ~[$]queryRaw*
stream_ends: "*stream(.*)?.findFirst*"
record_classes_by_base: ~(Model|SQLModel|Entity|Document|DeclarativeBase|declarative_base|BaseEntity)
# Names and calls that only the operator controls
trusted: ~(settings|getenv|environ) __*__ env config

settings_classes: ~BaseSettings
# Calls whose result is the project's own text, if they are given only literals
translators: ~(t|_|__|[$]t|trans|translate|gettext(_lazy)?)

# Conditions
checks: >-
  ~(*valid*|*check*|assert*|*verify*|ensure*|*match*|abort_*|*allowed*|*permitted*|(require|enforce|reject|must|guard)_*|(is|can|has)(_|(?-i:[A-Z]))*)
  ~(starts_?with|ends_?with|Has(Pre|Suf)fix|ContainsAny|*subset|*superset|*disjoint|*diff*|*intersect*|containsAll)
schema_tests: ~(is_valid|validate_on_submit|hasErrors|safeParse*|isinstance|is_(string|array)|isArray|validationResult)
signature_tests: ~(compare_digest|constant_time_compare|timingSafeEqual|hash_equals|ConstantTimeCompare|hmac.Equal)
validating_middleware: ~(*valid*|celebrate|check*)
text_types: ~(string|CharSequence|object|mixed|map|MultiValueMap|MultipartFile|JsonNode|byte|*InputStream|Reader)
presence_tests: ~(isset|nonNull|isNotEmpty|isNotBlank|hasText|hasLength|Boolean|bool|isPresent)
absence_tests: ~(empty|is_null|isNull|isEmpty|isBlank|isNullOrEmpty)
word_tests: ~(is_?(digit|decimal|numeric|alnum|alpha|alphanumeric|identifier|integer|int|finite|uuid|ip(v[46])?)|ctype_(digit|alnum|alpha|xdigit))
non_number_tests: ~isNaN
equality_tests: ~(equals|equalsIgnoreCase|EqualFold)
membership_tests: ~(includes|contains|containsKey|has|hasOwn|hasOwnProperty|hasattr|indexOf|str_contains|strpos)
# Tests of one collection against another
subset_tests: ~issubset ~isSubsetOf
superset_tests: ~(issuperset|containsAll|isSupersetOf)
differences: ~(difference|array_diff)
cutters: ~(r?split|r?partition|slice|substr|substring|explode|Dir|dirname)
positions: ~(indexOf|strpos|index|find)
sizes: ~(len|count|size)
quantifiers: ~(all|any|every|some|allMatch|anyMatch)
affix_tests: ~((str_)?(starts|ends)_?with|Has(Pre|Suf)fix)
prefix_tests: ~(starts_?with|str_starts_with|HasPrefix|is_relative_to|strpos|indexOf|strncmp)
path_resolvers: ~(realpath|abspath|normpath|resolve|normalize|Clean|Abs|EvalSymlinks|Join|getCanonical*|toRealPath)
path_tests: ~(IsLocal|ValidPath)
url_tests: ~(url_has_allowed_host_and_scheme|is_safe_url|isLocalUrl)

# `strict_parsers` raise unless their argument is a number, an address or the like.
splitters: ~(split*|Fields|explode)

# Sanitisers, by destination
sql_safe: >-
  (?!shlex)~(quote|quote_?name|qn|(escape|quote)_?(sql*|id|ident*|literal|table*|column*|value))
  *(conn|connection|db|pool|mysql|sqlstring).escape pg_escape_(literal|identifier) ~sql.(Identifier|Literal|Placeholder)
  *.(where|andWhere|filter_by|order_by|group_by|having|limit|offset|returning|select_from|bindparams|toSQL) ~escape*sql
# These protect a value only between quotes
sql_escapes: ~(*real_escape_string|escape_string|esc_sql|pg_escape_string|addslashes)
# What the program has serialised itself is loaded as the plain data that it was
loader_safe: ~(c?pickle|dill|marshal|yaml).(safe_)?dumps? serialize
path_safe: ~(basename|secure_filename|safe_join|sanitize_?filename|filepath.Base|getFileName|FilenameUtils.getName)
url_safe: ~(url_for|reverse|route|urlencode|quote(_plus)?|encodeURIComponent|QueryEscape|PathEscape|URLEncoder.encode)
escapes_html: >-
  ~(e|h|esc|escape|*_escape|*escapeHtml*|htmlEscape*|htmlspecialchars|htmlentities|esc_(html|attr)*|EscapeString)
  ~Encode.forHtml* ~(format_html*|render_to_string|render_template)
escapes_url: ~(encodeURIComponent|(raw)?urlencode|quote(_plus)?|QueryEscape|PathEscape|URLEncoder.encode|http_build_query|esc_url|url_for|reverse)
escapes_javascript: ~(escapejs|JSEscapeString|escapeEcmaScript|Encode.forJavaScript*|esc_js)
escapes_json_text: ~(json.dumps|JSON.stringify)
escapes_sanitised: ~(sanitiz*|sanitis*|purify|wp_kses*|strip_?tags) ~(bleach|nh3|Jsoup).clean ~(template*|view|twig).render
# Of all those, the ones that are known to do nothing for SQL or a shell
only_for_html: >-
  ~(*html*|*xml*|*xss*|*purify*|esc_attr*|wp_kses*|strip_?tags|sanitize_text*|e) *(html|markupsafe|bleach|nh3|jsoup|lodash|validator|flask)*.* (_|he).*

# The fields of schemas, forms and validated classes
closed_fields: >-
  ~(Integer|Float|Decimal|Boolean|Date|DateTime|Time|UUID|Slug|*Choice|Select|*RelatedField|Duration)Field
  ~Is(Int|Number*|Boolean*|Date*|UUID|Enum|In|Alpha*|Numeric|Positive|MongoId) ~(Rule|Validation).(in|enum)
narrowed_fields: ~(Regex|Email|URL|*IPAddress)Field ~(Pattern|Matches|Is(Email|Url|FQDN|IP|Hex*)|Validate*|Transform|Email)
