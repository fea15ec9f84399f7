request: >-
  _(GET|POST|REQUEST|COOKIE|FILES) _SERVER.(HTTP_*|REQUEST_URI|QUERY_STRING|PHP_SELF|PATH_INFO) Input.get
  ~(request|req).(input|get|query|post|all|only|except|string|str|json|route|validated?|cookies?|headers?|request|getContent|toArray|collect|file|files)
  ~(request|req).get(QueryParams?|QueryString|ParsedBody|Param|Payload|HeaderLine) getallheaders
  ~request.get(Get|Post|Var|JSON|RawInput|Query|Data)
request_methods: "(input|query|post|only|except|string|str|json|route|validated?|cookie|header|getContent|toArray|collect|file|get(Get|Post|Var|JSON|RawInput|Data|Query*|ParsedBody|Param|Payload|HeaderLine))"
maybe_request: _SERVER.any (request|*Http.Request).(?!user|session|attributes|container|server|get|is|has|ip|method)*
# Their members, and what `get` returns, are the fields that were sent
open_requests: "*(Http|HttpFoundation).(Form)?Request"
# A parameter of the path with such a type is the record that the path names
bound_records: ~(?-i:[A-Z])*
path_patterns: ~Route.patterns?
request_validators: this.validate
rewriters: ~request.(merge|replace)
live_components: Livewire.(Volt.)?Component
locks: ~Locked
job_methods: handle __invoke
request_getters: toArray string str
lookups: "*.getString data_get"
stored: "*.(getNameIndex|statIndex)"
strict_parsers: settype
file_readers: file_get_contents file fopen
upload_paths: tmp_name *.(getRealPath|getPathname|path)
request_streams: php://input
strict_filters: ~FILTER_(VALIDATE_(INT|FLOAT|BOOL*|IP)|SANITIZE_NUMBER_*)
word_tests: ~createFromFormat ~tryFrom
static_lookups: ~Arr.get
pickers: ~Arr.only
request_calls: request filter_input Yii.app.request.(get|post|get(Query|Body)Param) this.input.(get|post|get_post|cookie)
checked_requests: ~request.get_(param|*params)
rule_takers: ~(validate|validateWithBag) ~Validator.make validator
numbers: >-
  (intval|floatval|absint|number_format|strlen|mb_strlen|date|time|strtotime|md5|sha1|hash|crc32|bin2hex|uniqid|isset|empty) ~(integer|date|get(Alpha|Alnum|Digits|RealPath|Pathname))
  sanitize_(key|title|html_class) wp_parse_id_list ~(enum|to(Date|DateTime|Time|Iso8601)String) ~(DateTime(Immutable)?|Carbon.*) intdiv
unchanged: >-
  (mb_)?(substr|strtolower|strtoupper) (strval|ucfirst|ucwords|lcfirst|nl2br|realpath|dirname|parse_url|pathinfo|collect|chop)
  array_(unique|filter|slice|reverse|splice) gz(decode|inflate) hex2bin html_entity_decode htmlspecialchars_decode ~(all|value|getClientOriginal(Name|Extension))
  wp_unslash stripslashes_deep
  strtok str(i?str|rchr) utf8_(en|de)code mb_convert_encoding parse_str ~Str.(of|after*|before*|limit|squish)
combiners: >-
  (implode|explode|preg_split|array_merge*|array_replace|sprintf|vsprintf|str_pad|str_repeat|array_fill|array_pad)
  *.implode (base|storage|public|resource|app|config)_path
reshapers: (print_r|var_export|serialize|filter_var|array_(intersect|diff|flip|combine|column)*)
item_takers: (reset|end|current|array_(pop|shift))
key_takers: key array_key_(first|last)
iterators: array_(map|filter|walk)
function_last: array_(filter|walk)
# They give their function the receiver and then their first argument
conditionals: "*.when"
fillers: array_(push|unshift)
trusted: _ENV _SERVER (sys_get_temp_dir|getcwd|ini_get|constant) ~wpdb.(*prefix|posts|*meta|users|options|comments|terms|term_*)
capital_classes: DB PDO
plain_decorators: ~(Override|ReturnTypeWillChange)
replacers:
  - {call: '(str_i?replace|preg_replace(_callback)?)', value: [2, 0, 1]}
  - {call: 'strtr', value: [0, 1, 1]}
capturers:
  - {call: 'preg_match(_all)?', value: [1, 0]}
pattern_tests: preg_match
item_first_tests: (in_array|array_key_exists|key_exists) array_search
membership_tests: property_exists
positions: array_search
sql_safe: ~wpdb.prepare sanitize_sql_orderby *.(create(Named|Positional)Parameter|expr.literal)
shell_safe: escapeshellarg
escapes_json_slashes: json_encode
escapes_html: FILTER_SANITIZE_(FULL_)?SPECIAL_CHARS
escapes_url: (route|url|asset)
