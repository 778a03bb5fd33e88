// Swagger UI would try to parse NDJSON as one JSON value, and say that it cannot. It shows plain text as it is.
function asPlainText(response) {
  if (response.headers["content-type"] === "application/x-ndjson") response.headers["content-type"] = "text/plain";
  return response;
}

SwaggerUIBundle({
  url: new URL("openapi.json", document.baseURI).href,
  dom_id: "#api",
  validatorUrl: null, // Otherwise it would send the document's address to another host.
  tryItOutEnabled: true,
  responseInterceptor: asPlainText,
});
