request: >-
  ~(request|req|get_request).(args|form|values|json|get_json|data|get_data|files|cookies|headers|GET|POST|body|stream)
  ~(request|req|get_request).(query_params|path_params|query|match_info|post_vars|url_vars|query_string|referrer|META|FILES)
  ~(request|req).(environ|user_agent|authorization)
  ~(request|req).(full_path|get_full_path|path|path_info|url|base_url|view_args) self.get_(query_|body_)?arguments?
  ~(websocket|ws|socket).(receive|iter)_(text|json|bytes)
  ~(request|req).(forms|media|get_media|params|get_param|get_header|rel_url|queryStringParameters|pathParameters)
request_methods: "(get_json|get_data|json|body|form|stream|post|post_vars|get_full_path|get_*arguments?|get_request|get_(media|param|header)|(receive|iter)_(text|json|bytes))"
# Requests that the program sends
other_requests: (requests|httpx|urllib3?|scrapy|playwright).*
checked_requests: flask_rest*.parse_args webargs.*.parse
unchanged: >-
  list tuple set frozenset iter cast.* compile ~fromhex ~unhexlify (copy|typing).* ~(model_validate*|model_copy|parse_(obj|raw)|from_dict|Template|realpath|abspath|normpath|expanduser|resolve)
  ~(center|[lr]just|zfill|swapcase|expandtabs) *.dict
  ~(popleft|groups?|groupdict|asdict|(Dict)?reader|safe_load|deque)
combiners: ~(Path|PurePath|joinpath|urljoin|ChainMap|chain|defaultdict|StringIO|getvalue)
decoders: ~(safe_load|(Dict)?reader)
numbers: >-
  ~(date|datetime|timedelta|fromisoformat|strptime|time|ip_address|ord|hash|id|index|ObjectId|temporary_file_path)
  ~get_param_as_(int|float|bool|uuid|date*) dateutil.*parse ~parse_(date|datetime|time)
number_types: ~(con(int|float|decimal)|(Strict|(Non)?(Positive|Negative))(Int|Float|Bool)|UUID[1-8]|(Aware|Naive)Datetime)
container_types: ~Annotated
trusted: os.(sep|linesep|getcwd|getpid) sys.(executable|platform|prefix) tempfile.* current_app.config shutil.which
route_decorators: "*.(get|post|put|patch|delete|route|api_route|websocket)"
validating_decorators: ~(validat*|expect*|use_(kw)?args|json_?schema)
plain_decorators: ~(staticmethod|classmethod|property|cached_property|setter|override|abstractmethod|*cache*|atomic|*contextmanager|wraps|retry|shared_task|task)
replacers:
  - {call: 're.split', value: [1, 0]}
  - {call: 're.subn?', value: [2, 0, 1]}
  - {call: '*.subn?', value: [1, receiver, 0]}
  - {call: '*.replace', value: [receiver, 0, 1]}
# Calls that pick parts out of a text: the text, then the expression
capturers:
  - {call: 're.(match|fullmatch|search|findall|finditer)', value: [1, 0]}
  - {call: 're.compile.(match|fullmatch|search|findall|finditer)', value: [0, receiver]}
compilers: re.compile
pattern_tests: "*.(match|fullmatch|search)"
whole_matches: "*.fullmatch"
start_matches: "*.match"
sql_safe: >-
  *.(filter|options|distinct|i?like|any|has|in_|contains|outerjoin|subquery)
  (sqlalchemy|pypika|peewee).* sqlmodel.(?!SQLModel)* psycopg*.sql.* *.mogrify *.(insert|update)(.*)?.values
# A response is judged where it is made
escapes_sanitised: ~(*Response|HttpResponse*|make_response) sanic.html
shell_safe: (shlex|pipes).(quote|join) urllib.parse.quote(_plus)? ~secure_filename base64.*b64encode
class_parsers: "*.(model_validate(_json|_strings)?|parse_(obj|raw)|from_dict)"
path_operators: /
form_results: cleaned_data validated_data
refinements: ~RegexField
pattern_validators: ~(RegexValidator|Regexp)
choice_validators: ~(OneOf|AnyOf)
stored: "*.(namelist|infolist|getmembers|getnames)"
codecs: (bytes|bytearray).fromhex
strict_parsers: int float (uuid.)?UUID ipaddress.ip_* decimal.Decimal *.(strptime|fromisoformat) *.index
type_tests: isinstance
# Orderings that hold of nothing but a number
number_orderings: "[<>]=?"
request_state: (flask.)?g ~request ~request.state
resolver_arguments: ~info.*
graphql_servers:
  - imports: graphene* ariadne*
filter_values: "*.(queryset|qs).*.value"
path_holders: kwargs path_params view_args
own_upload_members: "*UploadFile.size"
keyword_maps: dict ~(OrderedDict|SimpleNamespace)
zippers: zip ~zip_longest
item_joiners: "*.join"
form_methods: form_valid perform_(create|update)
form_makers: "*.get_(serializer|form)"
schema_loaders: "*.load"
job_methods: run __call__
form_classes: ~(Form|ModelForm|FlaskForm|*Serializer) *marshmallow*.*Schema
closed_models: ~(BaseModel|SQLModel|Schema|Struct)
open_fields: ~(Char|String|TextArea|Text|JSON|Hidden|Password|Search)Field marshmallow.fields.(Str|String|Raw|Dict)
closed_fields: marshmallow.fields.(Int|Integer|Float|Decimal|Bool|Boolean|Date|DateTime|UUID|Enum)
