//! Proxies for integrated information.

pub mod auto;
pub mod gaussian;
