//! Export, and import from an export or from the original JFYI server.
