// Swagger UI takes about a minute to colour a megabyte, and cannot be used meanwhile.
const MOST_SHOWN = 50_000;

/** Changes only how a body is drawn. Swagger UI would try to parse NDJSON as one JSON value, and say that it cannot. */
const readable = (Body, { React }) => (props) => {
  const drawAs = (contentType, content = props.content) => React.createElement(Body, { ...props, contentType, content });
  if (!(props.content.length > MOST_SHOWN)) return drawAs(props.contentType === "application/x-ndjson" ? "text/plain" : props.contentType);
  return React.createElement("div", null,
    drawAs("application/octet-stream"),
    React.createElement("p", null, "This answer is long, so only its start is shown. The download is whole."),
    React.createElement("pre", { className: "microlight" }, `${props.content.slice(0, 2000)}…`));
};

SwaggerUIBundle({
  url: new URL("openapi.json", document.baseURI).href,
  dom_id: "#api",
  validatorUrl: null, // Otherwise it would send the document's address to another host.
  tryItOutEnabled: true,
  filter: true,
  plugins: [() => ({ wrapComponents: { responseBody: readable } })],
});
