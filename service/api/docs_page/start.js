// Without a null validatorUrl, Swagger UI would send the document's address to another host.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api", validatorUrl: null, tryItOutEnabled: true });
