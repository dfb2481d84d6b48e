//! What GitHub can tell us about an agent’s claims.
