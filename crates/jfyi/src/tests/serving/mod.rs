//! Transports, OpenAPI, the dashboard, export and import.
