use axum::{
    Json, Router,
    extract::State,
    http::StatusCode,
    routing::{get, put},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Fields, Filter, Id};
use crate::{
    Jfyi,
    arguments::given,
    caller::{Caller, Scope},
    error::Result,
    http::Owner,
    notes::{self, NewNote, Note, NoteChange, NoteGroup, Source},
    rules,
    similarity::Similarity,
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/profile/notes", get(list).post(create))
        .route("/profile/notes/groups", get(groups))
        .route("/profile/notes/{id}", put(update).delete(delete))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NoteFilter {
    category: Option<String>,
    /// Puts the notes that are most like this text first.
    similar_to: Option<String>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(filter): Filter<NoteFilter>,
) -> Result<Json<Vec<Note>>> {
    let mut notes = jfyi.read(move |db| notes::list(db, user)).await?;
    if let Some(wanted) = given(&filter.category).map(rules::category).transpose()? {
        notes.retain(|note| note.category == wanted);
    }
    if let Some(text) = given(&filter.similar_to).map(str::to_owned) {
        notes =
            jfyi.compare(move |similarity| most_similar_first(notes, &text, similarity)).await?;
    }
    Ok(Json(notes))
}

fn most_similar_first(notes: Vec<Note>, text: &str, similarity: &Similarity) -> Result<Vec<Note>> {
    let scores = similarity.scores(text, notes.iter().map(|note| &note.text))?;
    let mut ranked: Vec<_> = scores.into_iter().zip(notes).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Ok(ranked.into_iter().map(|(_, note)| note).collect())
}

async fn groups(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Vec<NoteGroup>>> {
    let inbox = jfyi.read(move |db| notes::inbox(db, user)).await?;
    jfyi.compare(move |similarity| notes::group(inbox, similarity)).await.map(Json)
}

async fn create(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Fields(note): Fields<NewNote>,
) -> Result<(StatusCode, Json<Note>)> {
    let source = match caller.scope {
        Scope::Agent => Source::Agent,
        Scope::Owner => Source::Manual,
    };
    let note = jfyi.write_synced(move |db| notes::create(db, caller.user, note, source)).await?;
    Ok((StatusCode::CREATED, Json(note)))
}

async fn update(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id(id): Id,
    Fields(change): Fields<NoteChange>,
) -> Result<Json<Note>> {
    jfyi.write_synced(move |db| notes::update(db, user, id, change)).await.map(Json)
}

async fn delete(State(jfyi): State<Jfyi>, Owner(user): Owner, Id(id): Id) -> Result<StatusCode> {
    jfyi.write_synced(move |db| notes::delete(db, user, id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
