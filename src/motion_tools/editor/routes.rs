//! The editor's HTTP routes. None takes a path, so the page can write no file but its own.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use clap::ValueEnum;
use rabona_protocol::Pitch;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Draft;
use super::file::{MotionFile, template};
use super::job::{Job, JobKind, posture_name};
use super::preview::Preview;
use crate::env::arena::Setup;
use crate::env::posture_start::Start;
use crate::motion::Motion;
use crate::motion_tools::check::check_kick;
use crate::motion_tools::play::usual_start;
use crate::util::interrupt;
use crate::viewer::body::describe_body;
use crate::viewer::http::{Page, PageServer, Refusal, blocking, listen};

/// Room for the largest file twice, and for its keyframes as JSON.
const MAX_BODY_BYTES: usize = 8 << 20;
/// A file's usual port is among these, which lie below the ports that systems hand out.
const USUAL_PORTS: std::ops::Range<u16> = 20_000..30_000;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);

#[derive(Debug)]
struct Editor {
    file: MotionFile,
    setup: Setup,
    job: Mutex<Option<Job>>,
}

impl Editor {
    fn job(&self) -> MutexGuard<'_, Option<Job>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type EditorState = State<Arc<Editor>>;
type Answer = Result<Json<Value>, Refusal>;

/// Serves the editor until a signal ends it.
pub fn serve(file: MotionFile, setup: Setup, port: Option<u16>) -> Result<()> {
    let listener = port.map_or_else(|| listen_on_usual_port(&file), listen)?;
    let editor = Arc::new(Editor { file, setup, job: Mutex::default() });
    let api = Router::new()
        .route("/api/outline", get(outline))
        .route("/api/file", get(read_file))
        .route("/api/template/{name}", get(read_template))
        .route("/api/preview", post(preview))
        .route("/api/check-kick", post(test_kick))
        .route("/api/save", post(save))
        .route("/api/job", get(job_status).post(start_job))
        .route("/api/job/stop", post(async |State(editor): EditorState| *editor.job() = None))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn(require_origin))
        .with_state(editor.clone());
    interrupt::catch();
    let _server = PageServer::start(listener, Page::EDITOR, api)?;
    while interrupt::check().is_ok() {
        std::thread::sleep(INTERRUPT_POLL);
    }
    *editor.job() = None;
    Ok(())
}

/// Browsers keep unsaved edits by address, so a file gets the same port each time, if it is free.
fn listen_on_usual_port(file: &MotionFile) -> Result<TcpListener> {
    let hash = crc32fast::hash(file.path.as_os_str().as_encoded_bytes());
    listen(USUAL_PORTS.start + (hash as usize % USUAL_PORTS.len()) as u16).or_else(|_| listen(0))
}

/// The server refuses every foreign `Origin`. A request that changes something must also have one.
async fn require_origin(request: Request, next: Next) -> Result<Response, Refusal> {
    if request.method() == Method::POST && !request.headers().contains_key(header::ORIGIN) {
        return Err(Refusal(StatusCode::FORBIDDEN, "only the editor's page may ask".to_owned()));
    }
    Ok(next.run(request).await)
}

async fn outline(State(editor): EditorState) -> Answer {
    let Editor { file, setup: Setup { repertoire, .. }, .. } = &*editor;
    let plain_kick = Motion::parse(&file.place, "[approach]\n[[keyframe]]\nseconds = 1")?;
    let mut approach = plain_kick.approach.context("a kick has an approach")?;
    let approach = approach.parameters().into_iter().map(|parameter| {
        let (name, about, range) = (parameter.name, parameter.about.trim(), &parameter.range);
        json!({ "name": name, "about": about, "min": range.start(), "max": range.end(), "default": parameter.get() })
    });
    let templates = repertoire.keyframed.keys();
    Ok(Json(json!({
        "path": file.path.to_string_lossy(),
        "label": file.place.to_string(),
        "start": posture_name(usual_start(&file.name, false)),
        "type": repertoire.robot_type().index(),
        "body": describe_body(repertoire.robot_type()),
        "ballRadius": Pitch::LEAGUE.ball_radius,
        "approach": approach.collect::<Value>(),
        "templates": templates
            .map(|name| json!({ "name": name, "start": posture_name(usual_start(name, false)) }))
            .collect::<Value>(),
    })))
}

/// The file's text, with its draft or with the reason why it has none.
async fn read_file(State(editor): EditorState) -> Answer {
    let Some(text) = editor.file.read()? else { return Ok(Json(json!({ "text": null }))) };
    Ok(Json(match editor.file.draft(&text) {
        Ok(draft) => json!({ "text": text, "draft": draft }),
        Err(error) => json!({ "text": text, "error": format!("{error:#}") }),
    }))
}

async fn read_template(State(editor): EditorState, Path(name): Path<String>) -> Answer {
    Ok(Json(json!(editor.file.draft(&template(&editor.setup.repertoire, &name)?)?)))
}

#[derive(Debug, Deserialize)]
struct PlayRequest {
    draft: Draft,
    start: String,
}

impl PlayRequest {
    fn start(&self) -> Result<Start> {
        Start::from_str(&self.start, true).map_err(|error| anyhow!(error))
    }
}

async fn preview(
    State(editor): EditorState,
    Json(request): Json<PlayRequest>,
) -> Result<Json<Preview>, Refusal> {
    blocking(move || {
        let (_, motion) = request.draft.to_motion(&editor.file.place)?;
        Ok(Json(Preview::new(motion, &editor.setup, request.start()?)?))
    })
    .await
}

/// Apart from the preview, as its walk-ups take longer.
async fn test_kick(State(editor): EditorState, Json(request): Json<PlayRequest>) -> Answer {
    blocking(move || {
        let (_, motion) = request.draft.to_motion(&editor.file.place)?;
        Ok(Json(json!(check_kick(&editor.file.name, &motion, &editor.setup)?)))
    })
    .await
}

#[derive(Debug, Deserialize)]
struct SaveRequest {
    draft: Draft,
    /// The file's text as the page last saw it.
    expected: Option<String>,
}

async fn save(State(editor): EditorState, Json(request): Json<SaveRequest>) -> Answer {
    let (text, _) = request.draft.to_motion(&editor.file.place)?;
    if !editor.file.save(&text, request.expected.as_deref())? {
        return Err(Refusal(StatusCode::CONFLICT, "the file has changed on disk".to_owned()));
    }
    Ok(Json(json!({ "text": text })))
}

#[derive(Debug, Deserialize)]
struct JobRequest {
    kind: JobKind,
    count: u32,
    #[serde(flatten)]
    play: PlayRequest,
}

async fn start_job(State(editor): EditorState, Json(request): Json<JobRequest>) -> Answer {
    let JobRequest { kind, count, play } = request;
    let start = play.start()?;
    *editor.job() = Some(Job::start(kind, count, play.draft, start, &editor.file, &editor.setup)?);
    job_status(State(editor)).await
}

async fn job_status(State(editor): EditorState) -> Answer {
    Ok(Json(json!(editor.job().as_mut().map(|job| job.status(&editor.file)))))
}
