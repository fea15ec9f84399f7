# Express, Koa, Fastify, Hono, hapi, NestJS, Next.js, SvelteKit, Nuxt, tRPC and Socket.IO.
routers: ~(app|application|server|fastify|instance|express|hono|koa|elysia|routes?|*router|*routes|*app)

steps:
  # NestJS
  - {call: ~(Controller|JsonController), does: group, decorator: true, path: [path, 0]}
  - {call: ~(Get|Post|Put|Patch|Delete|Head|Options|All|Sse), does: route, decorator: true, anywhere: true, path: [0], rest: none}
  - {call: ~(SubscribeMessage|MessagePattern|EventPattern|GrpcMethod), does: route, decorator: true, anywhere: true,
     method: MESSAGE, path: [0], rest: none}
  - {call: "(@nestjs/graphql|type-graphql).(Query|Mutation|ResolveField|FieldResolver)", does: route, decorator: true,
     anywhere: true, method: RPC, rest: none}
  # tRPC
  - {call: "~*procedure(.*)?.(query|mutation|subscription)", does: route, anywhere: true, method: RPC, handler: [0],
     middleware: [receiver], passes: [message]}
  # Express and its kin
  - {call: "*.(get|post|put|patch|delete|del|head|options|all|ws)", does: route, path: [0], handler: [-1, handler],
     middleware: [others, preHandler, onRequest, preValidation, beforeHandle], passes: [request]}
  - {call: "*.route", when: handler, does: route, methods: [method], path: [url, path], handler: [handler],
     middleware: [preHandler, onRequest, preValidation, auth], passes: [request]}
  - {call: "*.route", when: 1, does: mount, path: [0], child: [1]}
  - {call: "*.(route|basePath)", does: group, path: [0]}
  - {call: "*.prefix", does: group, path: [0], amends: true}
  - {call: ~Router @koa/router koa-router, when: prefix, does: group, anywhere: true, path: [prefix]}
  - {call: "*.use", does: use, ordered: true, path: [0], child: [others], middleware: [others]}
  - {call: "*.register", needs: fastify* @fastify/*, does: mount, body: [0], path: [prefix]}
  - {call: "*.param", when: 1, does: use, constrains: [0], middleware: [1]}
  - {call: "*.addHook", does: use, middleware: [1]}
  # Sockets
  - {call: ~(socket|ws|client).on, needs: socket.io ws, does: route, anywhere: true, method: MESSAGE, path: [0], handler: [1],
     except_paths: close error disconnect(ing)? connect(ion)? open pong, rest: message}

conventions:
  - {file: '(?:.*/)?app(?P<path>(?:/.*)?)/route\.[cm]?[jt]sx?', exports: GET POST PUT PATCH DELETE HEAD OPTIONS, passes: [request, request]}
  - {file: '(?:.*/)?routes(?P<path>(?:/.*)?)/\+server\.[jt]s', exports: GET POST PUT PATCH DELETE, passes: [request]}
  - {file: '(?:.*/)?pages(?P<path>/api(?:/.*?)?)(?:/index)?\.[jt]sx?', exports: default, passes: [request]}
  - {file: '(?:.*/)?pages(?P<path>(?:/.*?)??)(?:/index)?\.[jt]sx?', exports: getServerSideProps, method: GET, passes: [request]}
  - {file: '(?:.*/)?server(?P<path>/api/.*?)(?:/index)?(?:\.(?P<method>get|post|put|patch|delete))?\.[jt]s', needs: nuxt* h3 nitro*,
     exports: default, passes: [request]}
  - {file: '(?:.*/)?app(?P<path>(?:/.*)?)/page\.[jt]sx?', needs: next next/*, exports: default, method: GET, server_only: true,
     passes: [request]}
  - {file: &svelte '(?:.*/)?routes(?P<path>(?:/.*)?)/\+page\.server\.[jt]s', exports: load, method: GET, passes: [request]}
  - {file: *svelte, exports: actions, method: POST, passes: [request]}
  - {file: &remix '(?:.*/)?app/routes(?P<path>/.*?)(?:/route)?\.[jt]sx?', needs: "@remix-run/* react-router", exports: loader,
     method: GET, passes: [request]}
  - {file: *remix, needs: "@remix-run/* react-router", exports: action, method: POST, passes: [request]}
  - {directive: use server, method: RPC, rest: message}
path_givers: "*.route"
path_noise: '/\([^/]*\)(?![^/])|\(\.+\)|/@[^/]*'
global_prefix: "*.setGlobalPrefix"

holders: ~(UseGuards|UseBefore|applyDecorators) *.auth
global_guards: "*.useGlobalGuards ~APP_GUARD"
middleware_files: '(?:.*/)?(?:middleware|proxy)\.[jt]s'

sources:
  request: ~(Req|Request|Ctx)
  path: ~Param
  query: ~Query
  body: ~(Body|UploadedFiles?)
  header: ~Headers
  cookie: ~Cookies
  message: ~(MessageBody|Payload|Args?)
checking_markers: ~(?!DefaultValue|Validation|*Zod|*Joi|*Yup|ParseArray|ParseFile|Trim)(?-i:[A-Z])\w+Pipe
request_names: req request ctx c
router_members: routes fetch callback
middleware_for: "*.forRoutes"
erases_types: true
converting_markers: ~Args?
