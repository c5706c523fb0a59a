//! The standard health service. The daemon is serving until it starts to drain.

use super::status::shutting_down;
use crate::shutdown::Shutdown;
use futures_util::stream::{self, BoxStream, StreamExt};
use puzzled_wire::daemon::solver_service_server::SERVICE_NAME;
use tonic::{Request, Response, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse, health_server};

pub struct Health(pub Shutdown);

#[tonic::async_trait]
impl health_server::Health for Health {
    type WatchStream = BoxStream<'static, Result<HealthCheckResponse, Status>>;

    async fn check(
        &self,
        request: Request<HealthCheckRequest>,
    ) -> Result<Response<HealthCheckResponse>, Status> {
        check_service(request.get_ref())?;
        Ok(Response::new(report(!self.0.is_draining())))
    }

    /// Ends after NOT_SERVING, since an open call would keep its connection from closing.
    async fn watch(
        &self,
        request: Request<HealthCheckRequest>,
    ) -> Result<Response<Self::WatchStream>, Status> {
        check_service(request.get_ref())?;
        let shutdown = self.0.clone();
        let now = stream::iter((!shutdown.is_draining()).then(|| Ok(report(true))));
        let at_drain = stream::once(async move {
            shutdown.draining().await;
            stream::iter([Ok(report(false)), Err(shutting_down())])
        });
        Ok(Response::new(now.chain(at_drain.flatten()).boxed()))
    }
}

fn check_service(request: &HealthCheckRequest) -> Result<(), Status> {
    match &*request.service {
        "" | SERVICE_NAME => Ok(()),
        _ => Err(Status::not_found("service not registered")),
    }
}

fn report(is_serving: bool) -> HealthCheckResponse {
    let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
    HealthCheckResponse { status: status.into() }
}
