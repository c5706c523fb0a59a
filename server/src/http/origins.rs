//! Which web pages may call. Any page can make a browser post to a loopback port, and can rebind its
//! own name to that port, but it cannot forge the `Origin` header.

use hyper::HeaderMap;
use hyper::header::{self, HeaderValue};
use std::str::FromStr;
use tonic::Status;

/// How long a browser may keep the answer to a preflight request, in seconds.
const PREFLIGHT_TIME: u32 = 7200;

/// The site of a web page, such as `https://example.com`, or `*` for every site.
#[derive(Clone, Debug)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
        // A browser leaves out the scheme's own port.
        let usual_port = if origin.starts_with("https:") { ":443" } else { ":80" };
        let is_site = origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
        if is_site || origin == "*" {
            Ok(Self(origin.strip_suffix(usual_port).unwrap_or(&origin).into()))
        } else {
            Err("expected SCHEME://HOST, SCHEME://HOST:PORT or *")
        }
    }
}

/// The headers that let the page read the response, if the request comes from one.
pub(super) fn admit(allowed: &[Origin], request: &HeaderMap) -> Result<HeaderMap, Status> {
    let mut headers = HeaderMap::new();
    let Some(origin) = request.get(header::ORIGIN) else { return Ok(headers) };
    if !allowed.iter().any(|Origin(allowed)| allowed == "*" || origin == allowed) {
        return Err(Status::permission_denied("this origin is not allowed; see --allow-origin"));
    }
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
    headers.insert(header::VARY, header::ORIGIN.into());
    if let Some(asked) = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
        headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("POST"));
        headers.insert(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_TIME.into());
    }
    Ok(headers)
}
