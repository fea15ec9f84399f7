# Spring, JAX-RS, Micronaut, servlets, Javalin and gRPC.
routers: ~(app|router|Javalin(.create)?(.start)?|Spark|Router.router)

steps:
  - {call: ~(Get|Post|Put|Patch|Delete|Request)Mapping, does: route, decorator: true, anywhere: true, methods: [method],
     path: [0, value, path], rest: query}
  - {call: ~(Message|Subscribe)Mapping ~OnMessage, does: route, decorator: true, anywhere: true, method: MESSAGE,
     path: [0, value], rest: message}
  - {call: ~(Query|Mutation)Mapping, does: route, decorator: true, anywhere: true, method: RPC, rest: none}
  - {call: (io.micronaut.*.)?(?-i:Get|Post|Put|Patch|Delete), needs: io.micronaut.*, does: route, decorator: true, anywhere: true,
     path: [0, value, uri], rest: query}
  - {call: ~(?-i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS), does: route, decorator: true, anywhere: true, rest: body}
  - {call: ~Controller, needs: io.micronaut.*, does: group, decorator: true, path: [0, value]}
  - {call: ~(Path|WebServlet|ServerEndpoint), does: group, decorator: true, path: [0, value, urlPatterns]}
  - {call: "*.(get|post|put|patch|delete)", needs: io.javalin* spark.*, does: route, path: [0], handler: [1], middleware: [others],
     passes: [request]}
clients: ~(FeignClient|RegisterRestClient|Client) retrofit2.*

actions:
  servlet: {doGet: GET, doPost: POST, doPut: PUT, doPatch: PATCH, doDelete: DELETE, service: ANY}
conventions:
  - {base: ~HttpServlet, actions: servlet}
  - {base: ~*ImplBase, public_methods: RPC, passes: [message]}

global_filters: ~ContainerRequestFilter
filter_marks: ~(Provider|Priority|PreMatching|Singleton|Component|*Scoped|Slf4j|*Constructor)
interceptors: "*.addInterceptor"
path_rules: "*.(requestMatchers|antMatchers|mvcMatchers|pathMatchers|anyRequest|anyExchange)"
path_rule_scope: "*.(securityMatcher|antMatcher|mvcMatcher)"

sources:
  request: ~(*ServletRequest|WebRequest|ServerHttpRequest|ServerWebExchange|UriInfo)
  path: ~(PathVariable|PathParam|RestPath|MatrixVariable|DestinationVariable)
  query: ~(RequestParam|QueryParam|QueryValue|RestQuery|RestForm)
  body: ~(RequestBody|RequestPart|ModelAttribute|FormParam|BeanParam|Body|MultipartFile)
  header: ~(RequestHeader|HeaderParam|Header)
  cookie: ~(CookieValue|CookieParam)
  message: ~(Payload|Argument)
injected: >-
  ~(Context|Suspended|*Principal|Authentication|*Token|Jwt|Auth|CurrentUser|SessionAttribute|RequestAttribute|Value|Model|ModelMap|Map)
  ~(BindingResult|Errors|RedirectAttributes|*Session|SessionStatus|Locale|*Response|UriComponentsBuilder|Pageable|Sort|StreamObserver)
neutral_markers: >-
  ~(Valid|Validated|Nullable|Non*Null|Not(Null|Blank|Empty)|Size|Min|Max|Positive*|Pattern|Email|DateTimeFormat|DefaultValue)
  ~(Parameter*|Api*|Schema|SpringQueryMap|*Default|final)
data_names: {caller: ~SecurityContextHolder}
