//! Proxies for integrated information.

pub mod gaussian;
