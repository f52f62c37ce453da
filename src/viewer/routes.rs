//! The viewer's HTTP routes, for a live game and for recordings.

use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, Path, RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use rabona_protocol::TrainerCommand;
use serde::Deserialize;
use serde_json::{Value, json};

use super::games::{Game, Series};
use super::http::{Page, PageServer, Refusal, blocking, listen};
use super::live::{Live, PlaybackChange};
use super::recording::{self, Recording};
use crate::team::Team;

const MAX_BODY_BYTES: usize = 1024;

fn chunk_response(gzip: Option<Vec<u8>>) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/jsonl"), (header::CONTENT_ENCODING, "gzip")];
    gzip.map(|gzip| (headers, gzip)).ok_or(StatusCode::NOT_FOUND).into_response()
}

type LiveState = State<Arc<Live>>;

pub fn serve_live(live: Arc<Live>, port: u16) -> Result<PageServer> {
    let api = Router::new()
        .route("/api/outline", get(live_outline))
        .route("/api/frame", get(async |State(live): LiveState| Json(live.status())))
        .route(
            "/api/report",
            get(async |State(live): LiveState| Json(live.state().report.to_json())),
        )
        .route("/api/history", get(history))
        .route("/api/chunk/{number}", get(live_chunk))
        .route("/api/ending", get(ending))
        .route("/api/playback", post(playback))
        .route("/api/trainer", post(trainer))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(live);
    // No other process plays this game.
    let subject = format!("{} {:?}", std::process::id(), SystemTime::now());
    PageServer::start(listen(port)?, Page::VIEWER, &subject, api)
}

/// All that a page needs before its first frame.
async fn live_outline(State(live): LiveState) -> Json<Value> {
    let state = live.state();
    let mut outline = state.description.for_page();
    (outline["controls"], outline["revision"]) = (json!(live.controls), json!(state.revision));
    Json(outline)
}

async fn history(State(live): LiveState) -> Result<Json<Value>, Refusal> {
    Ok(Json(live.state().history.outline()?))
}

async fn live_chunk(State(live): LiveState, Path(number): Path<usize>) -> Response {
    chunk_response(live.state().history.gzip(number))
}

/// Answers only when the game ends. So a page gets the final state even if it is too slow to poll
/// for it before the process exits. One tab of a browser asks for all.
async fn ending(State(live): LiveState) -> Json<Value> {
    let ending = live.ended().await;
    let report = live.state().report.to_json();
    Json(json!({ "ending": ending, "frame": live.status(), "report": report }))
}

async fn playback(State(live): LiveState, Json(change): Json<PlaybackChange>) -> StatusCode {
    live.change_playback(change);
    StatusCode::NO_CONTENT
}

#[derive(Debug, Deserialize)]
#[serde(tag = "order", rename_all = "kebab-case")]
enum Order {
    KickOff,
    DropBall,
}

async fn trainer(State(live): LiveState, Json(order): Json<Order>) -> StatusCode {
    let command = match order {
        Order::KickOff => TrainerCommand::KickOff(None),
        Order::DropBall => TrainerCommand::DropBall,
    };
    if live.order(command) { StatusCode::NO_CONTENT } else { StatusCode::CONFLICT }
}

#[derive(Clone, Debug)]
enum Recorded {
    Game(Arc<Game>),
    Series(Arc<Series>),
}

impl Recorded {
    /// In a series, the query `game=N` says which.
    async fn game(self, RawQuery(query): RawQuery) -> Result<Arc<Game>, Refusal> {
        match self {
            Self::Game(game) => Ok(game),
            Self::Series(series) => {
                let number = query.and_then(|query| query.strip_prefix("game=")?.parse().ok());
                let number = number.context("choose a game of the series")?;
                blocking(move || Ok(series.game(number)?)).await
            }
        }
    }
}

/// Serves a match's recording, a series of them, a server's log or agents' recordings, until the
/// process ends.
pub fn replay(path: &std::path::Path, team: &Team, port: u16) -> Result<()> {
    let folders = recording::find(path);
    let (page, recorded) = if folders.is_empty() || Recording::is_in(path) {
        (Page::VIEWER, Recorded::Game(Game::open(path, team)?.into()))
    } else {
        (Page::SERIES, Recorded::Series(Series::new(path, folders).into()))
    };
    let api = Router::new()
        .route("/api/outline", get(recorded_outline))
        .route("/api/chunk/{number}", get(recorded_chunk))
        .route("/api/games", get(games))
        .with_state(recorded);
    let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
    let subject = format!("{:?} {modified:?}", path.canonicalize().ok());
    PageServer::start(listen(port)?, page, &subject, api)?.wait()
}

async fn recorded_outline(
    State(recorded): State<Recorded>,
    query: RawQuery,
) -> Result<Json<Value>, Refusal> {
    let game = recorded.game(query).await?;
    let mut outline = game.recording.description.for_page();
    outline["recording"] = game.outline();
    Ok(Json(outline))
}

async fn recorded_chunk(
    State(recorded): State<Recorded>,
    Path(number): Path<usize>,
    query: RawQuery,
) -> Result<Response, Refusal> {
    let recording = &recorded.game(query).await?.recording;
    let gzip = recording.index().get(number).map(|entry| recording.gzip(entry)).transpose()?;
    Ok(chunk_response(gzip))
}

async fn games(State(recorded): State<Recorded>) -> Result<Json<Value>, Refusal> {
    let Recorded::Series(series) = recorded else {
        return Err(Refusal(StatusCode::NOT_FOUND, "this is a single game".to_owned()));
    };
    blocking(move || Ok(Json(series.list()))).await
}
