# Also TypeScript.
request: >-
  ~(req|request|getRequest).(query|params|body|headers|cookies|payload|files?.(originalname|name)|get|header|param)
  ~(req|request).(json|formData|text|originalUrl|path|queries|parseBody|valid) ~(req|request).(url|nextUrl)(.searchParams)?
  ctx.(query|params|headers)
  (event|request).(queryStringParameters|pathParameters|body) (window.|document.)?location.(hash|search) ~useSearchParams
  ~useRoute.(query|params|hash) self.[$]?route.query *route.snapshot.(queryParam*|param*|fragment)
  next/headers.(headers|cookies)
request_methods: "(json|formData|text|header|param|query|queries|parseBody|valid|getRequest|switchToHttp)"
# Requests that the program sends, and parameters, as `name:type`, that are only named like a request
other_requests: (axios|got|playwright*|@playwright/*|puppeteer).* event:(?!any|*APIGateway|*(H3|Request|Handler|Load|Http)Event)*Event
request_getters: get
request_calls: (h3.)?(getQuery|readBody|getRouterParam)
checked_requests: express-validator.matchedData
unchanged: >-
  Object.freeze Array.from structuredClone JSON.parse URLSearchParams (qs|querystring|url).parse
  Promise.(resolve|all) ~(flat|padStart|padEnd|toSorted|catch|plainTo*) Set Map lodash*.(omit|cloneDeep|uniq|compact|castArray) String.raw
static_lookups: lodash*.get
pickers: lodash*.pick
combiners: Array.fill Object.assign URL ~path.resolve lodash*.(defaults*|assign|extend)
stored: "*.getEntries"
path_holders: params
promises: Promise
list_makers: Array
request_state: req request (res|response).locals ctx.state
# They give their function only the program's own text
own_text_givers: typeorm.Raw
resolver_arguments: (_*|parent|root|obj|source).(args|any)
graphql_servers:
  - imports: graphql* @apollo/server* apollo-server* @graphql-* mercurius
fillers: Object.assign
numbers: Array Date BigInt ~(findIndex|getFullYear|toLocale*String|nanoid|ObjectId|digest) (date-fns*|dayjs|moment|uuid)(.*)? *.push
trusted: process.(env|cwd|platform|pid) import.meta __dirname __filename os.tmpdir ~configService
capital_classes: JSON URL
plain_decorators: ~(Transactional|Cacheable|override)
replacers:
  - {call: '*.replace(All)?', value: [receiver, 0, 1]}
capturers:
  - {call: '*.match(All)?', value: [receiver, 0]}
  - {call: '(/*|<*|*(regexp?|pattern|_re)).exec', value: [0, receiver]}
replaces_once: "*.replace"
compilers: RegExp
pattern_tests: "*.(test|match|exec|search)"
positions: "*.search"
strict_numbers: Number
word_tests: uuid.validate
# Orderings that hold of nothing but a number
number_orderings: "[<>]=?"
sql_keys: sql text query
url_keys: url uri
sql_safe: >-
  ~(sql|Prisma.sql|Prisma.join) pg-format ~(mysql2?(/promise)?|sqlstring|sequelize|pool|conn|connection).(format|escape)
  sql-template-strings ~sql.(unsafe|type|fragment|identifier|join) ~pgp.(as|helpers).*
shell_safe: ~(shell-quote.quote|shellescape|shell-escape|shellQuote)
escapes_html: escape-html (he|entities).(encode*|escape*) ~(renderToString|renderToStaticMarkup)
escapes_sanitised: xss sanitize-html (hono/html|lit|lit-html).html
escapes_json: serialize-javascript
own_upload_members: "*File.(path|filename|destination|size)"
schema_holders: ~(createZodDto|*(Zod|Joi|Yup)*Pipe)
converting_pipes:
  - call: ~ValidationPipe
    when: {transform: 'true'}
field_validators: express-validator.(query|body|param|check|header|cookie)
input_takers: "*.input"
derived_classes: ~((Partial|Pick|Omit|Intersection)Type|create*Dto)
schema_libraries: zod(/*)?(.z)? joi yup valibot z ~typebox.Type
schema_parsers: ~safeParse(Async)? (zod|joi|yup)*.(parse|validate)(Async|Sync)? ~*schema.(parse|validate)(Async|Sync)?
wrapping_parsers: ~safeParse(Async)? joi.*.validate
raising_parsers: "*.(parse|parseAsync|validateAsync|validateSync)"
schema_parts: ~(object|strictObject|extend|merge|array|union|or|and|intersection|shape|keys|optional)
open_fields: ~(string|any|unknown|record|passthrough|looseObject|catchall) express-validator.(query|body|param|check|header|cookie)
closed_fields: >-
  ~(enum|nativeEnum|literal|number|int|bigint|boolean|date|datetime|uuid|cuid2?|valid|oneOf|alphanum|guid)
  ~(integer|isFloat|isISO8601|to(Int|Float|Boolean|Date))
refinements: ~(refine|regex|pattern)
narrowed_fields: ~(regex|refine|pattern|custom|transform|pipe|url|uri|hostname) ~(whitelist|blacklist|customSanitizer)
