id: access-control
title: Only the right caller can change things
pass: security
why: One route that forgets to ask who is calling undoes the checks on all the others.
checks:
  - id: changes-authorised
    expect: Each route that changes state checks who is calling and that they may change that record.
    fix: Require a signed-in caller for the whole router, and look records up through their owner.
    guidance: |
      Each lead is a route that accepts POST, PUT, PATCH or DELETE; those with no visible guard come first. Before
      you confirm one, look for a guard elsewhere: where the router is mounted, global middleware and its order,
      a base class, or the security configuration.
      Confirm when an anonymous caller can change something that is not theirs, or when any signed-in caller can
      change another's record just by giving its ID.
      Dismiss routes that are guarded, routes that are public by nature (sign-in, sign-up, password reset, a
      contact form), webhooks that verify a signature, and routes that change nothing.
      If the project says that a gateway outside it does the checking, say that you cannot tell.
    leads: {builtin: security.access_control.changing_routes}
  - id: identity-from-session
    expect: The caller's identity and role come from a verified session or token, never from what they send.
    fix: Take the user, tenant and role from the session or from a token whose signature was verified.
    guidance: |
      Each lead reads a user, tenant or role from a request, or decodes a token without verifying it.
      Confirm when that value decides who the caller is or what they may do, so that changing it makes them
      someone else.
      Dismiss when it only names the object of an action and the caller's right to it is checked, when it is
      compared with the session, or when the token is only read to choose a key and is verified afterwards.
      For a header that a proxy is said to set, say that you cannot tell unless you can see that proxy's settings.
    leads: {builtin: security.access_control.claimed_identity}
  - id: cors-restricted
    expect: Cross-origin requests with credentials are not allowed from every origin.
    fix: List the origins that may send credentials.
    probe: {builtin: security.access_control.open_cors}
  - id: session-cookies-hidden
    severity: minor
    expect: HttpOnly is not switched off for session cookies.
    fix: Leave HttpOnly on, so that an injected script cannot read the session.
    probe: {builtin: security.access_control.readable_cookies}
  - id: no-world-writable-files
    severity: minor
    expect: No file or folder is made writable by every account on the machine.
    fix: Grant the owner, or one group, what it needs, such as 0600 or 0750.
    probe: {builtin: security.access_control.world_writable}
