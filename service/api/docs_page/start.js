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

/** Keeps the routes that have every word of the phrase. Swagger UI's own filter looks only at tags, and minds their case. */
function opsFilter(groups, phrase) {
  const words = phrase.toLowerCase().split(/\s+/);
  const matches = (tag) => (route) => {
    const text = [tag, route.get("method"), route.get("path"), route.getIn(["operation", "summary"])].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return groups
    .map((group, tag) => group.update("operations", (routes) => routes.filter(matches(tag))))
    .filter((group) => group.get("operations").size > 0);
}

/** The box would say "Filter by tag", and there is no setting for that. */
const relabelled = (Filter, { React }) => (props) =>
  React.createElement("div", { ref: (box) => box?.querySelector("input")?.setAttribute("placeholder", "Filter the routes") },
    React.createElement(Filter, props));

SwaggerUIBundle({
  url: new URL("openapi.json", document.baseURI).href,
  dom_id: "#api",
  validatorUrl: null, // Otherwise it would send the document's address to another host.
  tryItOutEnabled: true,
  filter: true,
  plugins: [() => ({ fn: { opsFilter }, wrapComponents: { responseBody: readable, FilterContainer: relabelled } })],
});
