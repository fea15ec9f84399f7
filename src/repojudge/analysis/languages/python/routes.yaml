# Django, Django REST framework, Django Ninja, Flask, FastAPI, Starlette, aiohttp, Tornado and Socket.IO.
routers: ~(app|application|api|server|web|bp|ns|sio|*router|*routes|*blueprint|*_app|*_api|*_bp|*socketio)

steps:
  # Django and Django REST framework
  - {call: django.*.(path|re_path|url), does: route, anywhere: true, path: [0, route], handler: [1, view], child: [1, view],
     name: [name], actions: view, passes: [request]}
  - {call: django.*.include, does: mount, anywhere: true, child: [0], name: [namespace]}
  - {call: "*.register", needs: rest_framework*, does: route, path: [0, prefix], handler: [1, viewset], name: [2, basename],
     actions: viewset, passes: [request]}
  # Flask
  - {call: ~(Blueprint|APIBlueprint|Namespace), needs: flask* quart* sanic* apiflask*, does: group, anywhere: true,
     path: [url_prefix, path], name: [0], middleware: [decorators]}
  - {call: ~Api, needs: flask_rest*, does: group, anywhere: true, parent: [0, app], path: [prefix], middleware: [decorators]}
  - {call: "*.(register_blueprint|add_namespace)", does: mount, anywhere: true, child: [0], path: [url_prefix, path], replaces: true}
  - {call: "*.(before_request|before_app_request)", does: use, anywhere: true, middleware: [0]}
  - {call: "*.add_url_rule", does: route, anywhere: true, method: GET, methods: [methods], path: [0, rule],
     handler: [view_func, 2], name: [1, endpoint], actions: view}
  - {call: "*.add_resource", needs: flask_rest*, does: route, anywhere: true, path: [1], handler: [0], actions: view}
  - {call: "*.route", does: route, decorator: true, method: GET, methods: [methods], path: [0, rule, path], name: [endpoint],
     actions: view}
  # FastAPI, Starlette and Django Ninja
  - {call: ~(FastAPI|APIRouter|InferringRouter) ninja.(NinjaAPI|Router), does: group, anywhere: true, path: [prefix],
     middleware: [dependencies, auth, middleware]}
  - {call: "*.include_router", does: mount, anywhere: true, child: [0, router], path: [prefix], middleware: [dependencies]}
  - {call: "*.(?-i:mount|add_router|add_subapp)", does: mount, path: [0, path], child: [1, app], middleware: [auth]}
  - {call: "*.add_middleware", does: use, anywhere: true, middleware: [0]}
  - {call: "*.middleware", does: use, decorator: true}
  - {call: "*.(get|post|put|patch|delete|head|options|api_route|websocket)", needs: fastapi* ninja* litestar*, does: route,
     decorator: true, methods: [methods], path: [0, path], name: [name], middleware: [dependencies, auth, guards], rest: query}
  - {call: "*.add_api_route", does: route, anywhere: true, method: GET, methods: [methods], path: [0, path],
     handler: [1, endpoint], middleware: [dependencies], rest: query}
  - {call: starlette.routing.(Route|WebSocketRoute), does: route, anywhere: true, method: GET, methods: [methods], path: [0, path],
     handler: [1, endpoint], name: [name], middleware: [middleware], actions: view, passes: [request]}
  - {call: starlette.routing.(Mount|Router) starlette.applications.Starlette, does: mount, anywhere: true, path: [0, path],
     child: [routes, app, 1], middleware: [middleware]}
  # Flask's short forms, aiohttp and their like
  - {call: "*.(get|post|put|patch|delete|head|options|websocket)", does: route, decorator: true, path: [0, rule, path],
     name: [endpoint, name]}
  - {call: aiohttp.web.(get|post|put|patch|delete|view) *.router.add_(get|post|put|patch|delete|view), does: route, anywhere: true,
     path: [0], handler: [1], name: [name], actions: view, passes: [request]}
  # GraphQL and sockets
  - {call: strawberry(_django)?.(field|mutation|subscription), does: route, decorator: true, anywhere: true, method: RPC, rest: message}
  - {call: "*.(on|event)", needs: socketio flask_socketio, does: route, decorator: true, method: MESSAGE, path: [0], rest: message}

actions:
  view: &view
    {get: GET, post: POST, put: PUT, patch: PATCH, delete: DELETE, dispatch_request: ANY, on_receive: MESSAGE, receive: MESSAGE,
     receive_json: MESSAGE, on_message: MESSAGE}
  viewset:
    {list: GET / list, create: POST / list, retrieve: "GET /{pk}/ detail", update: "PUT /{pk}/ detail",
     partial_update: "PATCH /{pk}/ detail", destroy: "DELETE /{pk}/ detail"}
extra_actions: {call: ~(action|detail_route|list_route), does: route, method: GET, methods: [methods], path: [url_path], name: [url_name]}
inherited:
  ~ModelViewSet: [list, create, retrieve, update, partial_update, destroy]
  ~(ReadOnlyModelViewSet|ListModelMixin): [list]
  ~(ReadOnlyModelViewSet|RetrieveModelMixin): [retrieve]
  ~CreateModelMixin: [create]
  ~UpdateModelMixin: [update, partial_update]
  ~DestroyModelMixin: [destroy]
  ~(List|Retrieve)*APIView ~(Template|List|Detail|Redirect|Form|Create|Update|Delete)View: [get]
  ~(List)?CreateAPIView ~(Form|Create|Update|Delete)View: [post]
  ~(Retrieve)?Update(Destroy)?APIView: [put, patch]
  ~(Retrieve|RetrieveUpdate)?DestroyAPIView: [delete]
conventions:
  - {base: ~(*ViewSet|*ModelMixin), actions: viewset, passes: [request]}
  - base: >-
      django.*View rest_framework.*View ~(APIView|MethodView|HTTPEndpoint|RequestHandler|WebSocketHandler|*WebsocketConsumer)
      (flask_rest*.)?Resource
    actions: view
  - {base: ~*Servicer, public_methods: RPC, passes: [message, request]}
  - {file: '(?:.*/)?views(?:/.*)?\.py', first_parameter: request, passes: [request]}
method_limits: ~(require_(GET|POST|safe|http_methods)|api_view)
module_routers: urlpatterns
module_names: app_name
name_separator: ":"

holders: ~(Depends|Security|method_decorator|permission_classes|Middleware)
guard_fields: permission_classes decorators method_decorators
guard_methods: dispatch prepare initial check_permissions
guard_choosers: get_permissions
global_guards: DEFAULT_PERMISSION_CLASSES
global_middleware: "*LoginRequiredMiddleware"

sources:
  request: ~(Request|HttpRequest|WSGIRequest|*HttpRequest|WebSocket)
  path: (fastapi|ninja).*Path
  query: ~Query
  body: ~(Body|Form|File|UploadFile)
  header: ~Header
  cookie: ~Cookie
checking_markers: ~(After|Before|Wrap|Plain)Validator
request_names: request req websocket
injected: ~(Depends|Security|Response|BackgroundTasks|SecurityScopes|Session|AsyncSession|Info|Parent)
router_members: urls
data_names: {url: (this|self).(kwargs|path_params), caller: flask.session flask.g.* (this|self).request.user}
record_fields: queryset model
record_methods: get_queryset get_object filter_queryset test_func has_permission dispatch perform_update perform_destroy
record_filters: filter_backends
record_test: has_object_permission
asks_record_test: get_object\(|check_object_permissions|super\(|self\.(retrieve|update|partial_update|destroy)\(
decorators_wrap: true
marker_keys: [alias]
names_after_handlers: true
dependencies_read_path: true
