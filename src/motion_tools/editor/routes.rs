//! The editor's HTTP routes. None takes a path, so the page can write no file but its own.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use rabona_protocol::League;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Draft;
use super::file::{MotionFile, template};
use super::job::{Job, JobKind};
use super::preview::Preview;
use crate::env::simulation::Setup;
use crate::motion::{Approach, Motion};
use crate::motion_tools::check::check_kick;
use crate::motion_tools::play::usual_start;
use crate::util::interrupt;
use crate::viewer::description::describe_body;
use crate::viewer::http::{Page, PageServer, Refusal, await_interrupt, blocking, listen};

/// Room for the largest file three times, and for its keyframes as JSON.
const MAX_BODY_BYTES: usize = 16 << 20;
/// A file's usual port is among these, which lie below the ports that systems hand out.
const USUAL_PORTS: std::ops::Range<u16> = 20_000..30_000;

#[derive(Debug)]
struct Editor {
    file: MotionFile,
    setup: Setup,
    /// The last of each kind, the latest last.
    jobs: Mutex<Vec<Job>>,
}

impl Editor {
    fn jobs(&self) -> MutexGuard<'_, Vec<Job>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn motion(&self, draft: &Draft) -> Result<Motion> {
        self.file.motion(&draft.to_text()?)
    }
}

type EditorState = State<Arc<Editor>>;
type Answer = Result<Json<Value>, Refusal>;

/// Serves the editor until a signal ends it.
pub fn serve(file: MotionFile, setup: Setup, port: Option<u16>) -> Result<()> {
    let listener = port.map_or_else(|| listen_on_usual_port(&file), listen)?;
    let subject = format!("{:?} {} {}", file.path, setup.repertoire.robot_type(), setup.rules);
    let editor = Arc::new(Editor { file, setup, jobs: Mutex::default() });
    let api = Router::new()
        .route("/api/outline", get(outline))
        .route("/api/file", get(read_file))
        .route("/api/template/{name}", get(read_template))
        .route("/api/preview", post(preview))
        .route("/api/check-kick", post(test_kick))
        .route("/api/save", post(save))
        .route("/api/jobs", get(job_statuses).post(start_job))
        .route("/api/jobs/stop", post(stop_job))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn(require_origin))
        .with_state(editor.clone());
    interrupt::catch();
    let _server = PageServer::start(listener, Page::EDITOR, &subject, api)?;
    await_interrupt();
    editor.jobs().clear();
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
    let mut approach = file.inherited_approach.unwrap_or(Approach::PLAIN);
    let approach = approach.parameters_for(Some(repertoire.robot_type().robot())).into_iter().map(|parameter| {
        let (name, about, range) = (parameter.name, parameter.about, &parameter.range);
        json!({ "name": name, "about": about, "min": range.start(), "max": range.end(), "default": parameter.get() })
    });
    let pitch = League::of(repertoire.robot_type().robot()).pitch;
    Ok(Json(json!({
        "path": file.path.to_string_lossy(),
        "label": file.place.to_string(),
        "start": usual_start(&file.name).name(),
        "body": describe_body(repertoire.robot_type()),
        "ballRadius": pitch.ball_radius,
        "goalHeight": pitch.goal_height,
        "approach": approach.collect::<Value>(),
        "replacesKick": file.inherited_approach.is_some(),
        "templates": Vec::from_iter(repertoire.keyframed.keys()),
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

async fn read_template(State(editor): EditorState, Path(like): Path<String>) -> Answer {
    let Editor { file, setup, .. } = &*editor;
    Ok(Json(json!(file.draft(&template(&setup.repertoire, &like, &file.name)?)?)))
}

#[derive(Debug, Deserialize)]
struct PlayRequest {
    draft: Draft,
}

async fn preview(
    State(editor): EditorState,
    Json(request): Json<PlayRequest>,
) -> Result<Json<Preview>, Refusal> {
    blocking(move || {
        Ok(Json(Preview::new(&editor.file.name, editor.motion(&request.draft)?, &editor.setup)?))
    })
    .await
}

/// Apart from the preview, as its walk-ups take longer.
async fn test_kick(State(editor): EditorState, Json(request): Json<PlayRequest>) -> Answer {
    blocking(move || {
        let motion = editor.motion(&request.draft)?;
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

/// Answers as [`read_file`] now would.
async fn save(State(editor): EditorState, Json(request): Json<SaveRequest>) -> Answer {
    let text = request.draft.to_text()?;
    let draft = editor.file.draft(&text)?;
    if !editor.file.save(&text, request.expected.as_deref())? {
        return Err(Refusal(StatusCode::CONFLICT, "the file has changed on disk".to_owned()));
    }
    Ok(Json(json!({ "text": text, "draft": draft })))
}

#[derive(Debug, Deserialize)]
struct JobRequest {
    kind: JobKind,
    count: u32,
    draft: Draft,
}

async fn start_job(State(editor): EditorState, Json(request): Json<JobRequest>) -> Answer {
    let JobRequest { kind, count, draft } = request;
    // If another tab's job is running, this one follows that.
    if !editor.jobs().iter_mut().any(Job::is_running) {
        let job = Job::start(kind, count, draft, &editor.file, &editor.setup)?;
        let mut jobs = editor.jobs();
        jobs.retain(|earlier| earlier.kind != kind);
        jobs.push(job);
    }
    job_statuses(State(editor)).await
}

async fn stop_job(State(editor): EditorState) -> Result<(), Refusal> {
    let mut jobs = editor.jobs();
    jobs.retain_mut(|job| job.kind == JobKind::Tune || !job.is_running());
    Ok(jobs.iter_mut().try_for_each(Job::conclude)?)
}

async fn job_statuses(State(editor): EditorState) -> Answer {
    Ok(Json(editor.jobs().iter_mut().map(|job| job.status(&editor.file)).collect()))
}
