request: >-
  ~(*ServletRequest|WebRequest|req|request|getRequest).get(Parameter*|Header|Headers|QueryString|Cookies|InputStream|Reader|PathInfo|Part|RequestUR[IL])
  ~(ctx|req|request).(queryParams?|pathParam|pathVariable|formParam) ~Pageable.getSort
request_methods: "(get(Parameter*|Headers?|QueryString|Cookies|InputStream|Reader|PathInfo|Part|Request*)|getSort|*Params?|pathVariable)"
numbers: >-
  ~(Integer|Long|Double).(valueOf|toString) ~(UUID|Direction).fromString ~(ordinal|currentTimeMillis|hashCode|getPage(Size|Number)|getOffset) ~(LocalDate*|Instant).*
  ~(getContextPath|getDirection)
number_types: ~(Year|YearMonth|LocalTime|(Offset|Zoned)DateTime|char|Character|BigInteger|Direction)
unchanged: >-
  String.valueOf ~(requireNonNull|trimToEmpty|name|getValue|getKey|asText|textValue|readLine|readAllBytes|toPath|toFile|toUri|toURL|normalize|collect)
  ~(InputStreamReader|BufferedReader|(Buffered|GZIP|Inflater|Data)InputStream|readTree|readValue|fromJson|getOriginalFilename|decodeBase64) ~Optional.of(Nullable)?
  ~StringUtils.(trim*|strip*|(lower|upper)Case|substring*)
  ~(group|iterator|subList|intern|orElseThrow|nullToEmpty|convertValue|parse(Object|Array)|StringTokenizer|nextToken)
combiners: >-
  ~(StringBuilder|StringBuffer|StringJoiner|ArrayList|HashSet|*HashMap|File|orElse*|defaultIf*|defaultString|resolve)
  ~(Arrays.asList|(List|Set|Map|Stream|Path).of|Paths.get|Collections.*) ~requireNonNullElse
# Libraries disagree on which argument is the source, so each may get the other's fields
copiers: ~copyProperties
generated_mappers: org.mapstruct.Mapper
context_readers: ~(*ServletRequest|req|request).getAttribute
context_writers:
  - {call: '~(req|request).setAttribute', value: [0, 1]}
sql_safe: "*CriteriaBuilder.* ~(cb|builder).create* ~DSL.(name|val|value|inline|param)"
stored: "*.getNext(Zip|Tar)?Entry *Entry.getName"
codecs: "*(Decoder|Base64).decode* *.(readValue|readTree|fromJson|convertValue)"
builder_chains: "*.builder(.*)?"
job_methods: run call
strict_parsers: ~(Integer|Long).(parse*|valueOf) ~UUID.fromString *.getDeclaredField
# They compare their first argument with the others
choice_tests: ~equalsAny*
sifters: "*.retainAll"
builder_steps: (build|toBuilder|with*)
lookups: ~(getString|optString|path)
trusted: ~(Files|File).createTemp* System.getProperty ~(Value|ConfigProperty|separator|lineSeparator) ~(env|environment).getProperty
capital_classes: JSON URI URL
plain_decorators: ~(Override|Transactional|Cacheable|CacheEvict|SuppressWarnings|Async|Timed|Deprecated|SneakyThrows|PreAuthorize|Autowired)
replacers:
  - {call: '~(StringUtils|RegExUtils).replace(All)?', value: [0, 1, 2]}
  - {call: '*.replace(All|First)?', value: [receiver, 0, 1]}
capturers:
  - {call: '*.matcher', value: [0, receiver]}
replaces_once: "*.replaceFirst"
compilers: ~Pattern.compile
pattern_tests: "*.(matches|find)"
whole_matches: "*.matches ~Pattern"
