//! `POST /text`: a file as UTF-8, so that the commands decode files as every route does.

use super::{Feature, Handler, Incoming, Route};
use crate::error::Result;
use crate::ports::Response;
use crate::text::decode;

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post("/text", Handler::Scratch(|_, it| Box::pin(serve(it)))).body_limit(25 << 20)
    ],
    ..Feature::NONE
};

async fn serve(Incoming { request, .. }: Incoming) -> Result<Response> {
    Ok(Response::new(200, "text/plain; charset=utf-8", decode(&request.body)?.into_owned()))
}
