id: output-escaping
title: Text is escaped before it becomes HTML
pass: security
why: Text that reaches a page as markup runs as script in the reader's session.
checks:
  - id: no-raw-html
    expect: Only constant, escaped or sanitised text is written to a page as raw HTML.
    fix: Let the template engine escape the value, or set it as text. Sanitise HTML that users may write.
    guidance: |
      Each lead writes a value as HTML with no escaping, marks it as safe, or switches escaping off. For a
      template, find the code that supplies the variable.
      Confirm when text that a user or another system wrote (a request, a profile, a comment, a file name) can
      arrive unescaped. Rendering Markdown does not sanitise it, and neither does removing script tags.
      Dismiss when every variable part is a number, a constant, escaped, cleaned by an HTML sanitiser, or the
      output of a template that escapes; when it is the project's own content; or when the output is not HTML.
      If you cannot find what supplies the value, say that you cannot tell.
    leads: {builtin: security.output_escaping.raw_html}
  - id: no-request-text-in-html
    expect: No function writes text from a request into HTML without escaping it.
    fix: Escape the value, or render it through a template that escapes.
    probe: {builtin: security.output_escaping.request_text}
