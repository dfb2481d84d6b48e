//! Clients for searching the web.
