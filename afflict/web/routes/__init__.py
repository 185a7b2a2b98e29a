"""The HTTP API. Each handler's docstring is its description in the OpenAPI document."""
