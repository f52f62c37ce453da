//! Serves the viewer's page and its data on loopback.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use include_dir::{Dir, include_dir};
use rabona_kinematics::{Part, RobotType, Shape};
use rabona_protocol::{Pitch, TrainerCommand};
use serde::Deserialize;
use serde_json::{Value, json};

use super::archive::Archive;
use super::live::{Live, Pace};
use crate::env::monitor::runtime;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/viewer/page");

/// The hash is that of the page's import map, its only inline script.
const POLICY: &str = "default-src 'self'; script-src 'self' 'sha256-0pGxTR7FF7ea1gDnGLJhRzh8Lq+q7IpSoeydIrqykfo='; frame-ancestors 'none'";
const MAX_BODY_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub enum Source {
    Live(Arc<Live>),
    Replay(Arc<Archive>),
}

/// Serves from a thread of its own, and prints the address. Port 0 takes any that is free.
pub fn serve(source: Source, port: u16) -> Result<JoinHandle<Result<()>>> {
    let runtime = runtime()?;
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve the page on port {port}"))?;
    listener.set_nonblocking(true)?;
    eprintln!("Watch at http://{}/", listener.local_addr()?);
    let router = Router::new()
        .route("/api/outline", get(outline))
        .route("/api/frame", get(frame))
        .route("/api/chunk/{index}", get(chunk))
        .route("/api/pace", post(pace))
        .route("/api/trainer", post(trainer))
        .fallback(get(file))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn(only_our_page))
        .with_state(source);
    Ok(std::thread::spawn(move || {
        runtime.block_on(async {
            Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?)
        })
    }))
}

/// Another site's page shows in `Origin`, or in `Host` if its name has been pointed at loopback.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    matches!(host.rsplit_once(':').map_or(host, |(name, _)| name), "127.0.0.1" | "localhost")
        && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

async fn only_our_page(request: Request, next: Next) -> Response {
    if !is_from_our_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "only the viewer's own page on loopback may ask")
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn file(uri: Uri) -> Answer {
    let path = Some(uri.path().trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    let file = PAGE.get_file(path).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, media_type)], file.contents()).into_response())
}

type Answer = Result<Response, StatusCode>;

async fn outline(State(source): State<Source>) -> Json<Value> {
    let Pitch { length, width, goal_width, goal_depth, goal_height, ball_radius, .. } =
        Pitch::LEAGUE;
    let lines = Pitch::LEAGUE.lines().map(|ends| ends.map(|end| [end.x(), end.y()]));
    let pitch = json!({ "length": length, "width": width, "goalWidth": goal_width, "goalDepth": goal_depth, "goalHeight": goal_height, "ballRadius": ball_radius, "lines": lines[..] });
    let (controls, recording) = match &source {
        Source::Live(live) => (json!(live.controls), Value::Null),
        Source::Replay(archive) => {
            let starts: Vec<_> = archive.chunks.iter().map(|chunk| chunk.start).collect();
            let events: Vec<_> = archive.chunks.iter().flat_map(|chunk| &chunk.events).collect();
            (
                Value::Null,
                json!({ "starts": starts, "end": archive.chunks.last().map(|chunk| chunk.end), "events": events }),
            )
        }
    };
    Json(
        json!({ "pitch": pitch, "bodies": RobotType::ALL.map(body), "controls": controls, "recording": recording }),
    )
}

/// A type's parts, each after its parent. Joints are named by their place among the angles.
fn body(robot_type: RobotType) -> Value {
    let model = robot_type.model();
    let parts = model.parts().map(|(part, solid)| {
        let shape = match solid.shape {
            Shape::Cuboid(half) => json!({ "box": (half * 2.0).as_slice() }),
            shape => json!({ "radius": shape.reach() }),
        };
        let Part::After(joint) = part else { return json!({ "name": "torso", "shape": shape }) };
        let hinge = model.link(joint).map(|link| {
            let (parent, mount) = (joint.parent().map_or("torso", |parent| parent.name()), link.anchor_in_parent());
            json!({ "index": joint as usize, "parent": parent, "mount": mount.as_slice(), "anchor": link.anchor.as_slice(), "axis": link.axis.as_slice() })
        });
        json!({ "name": joint.name(), "shape": shape, "hinge": hinge })
    });
    parts.collect()
}

async fn frame(State(source): State<Source>) -> Answer {
    let Source::Live(live) = source else { return Err(StatusCode::NOT_FOUND) };
    Ok(Json(live.latest().as_deref()).into_response())
}

async fn chunk(State(source): State<Source>, Path(index): Path<usize>) -> Answer {
    let Source::Replay(archive) = source else { return Err(StatusCode::NOT_FOUND) };
    let member = archive.read(index).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "application/jsonl"), (header::CONTENT_ENCODING, "gzip")], member)
        .into_response())
}

async fn pace(State(source): State<Source>, Json(pace): Json<Pace>) -> StatusCode {
    let Source::Live(live) = source else { return StatusCode::NOT_FOUND };
    live.wish(pace);
    StatusCode::NO_CONTENT
}

#[derive(Debug, Deserialize)]
#[serde(tag = "order", rename_all = "kebab-case")]
enum Order {
    KickOff,
    DropBall,
}

async fn trainer(State(source): State<Source>, Json(order): Json<Order>) -> StatusCode {
    let order = match order {
        Order::KickOff => TrainerCommand::KickOff(None),
        Order::DropBall => TrainerCommand::DropBall,
    };
    match source {
        Source::Live(live) if live.order(order) => StatusCode::NO_CONTENT,
        _ => StatusCode::CONFLICT,
    }
}
