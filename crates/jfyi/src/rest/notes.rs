use aide::axum::ApiRouter;
use axum::{Json, extract::State, response::NoContent};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Id, JsonBody, Owner, QueryString};
use super::{openapi::routes, responses::Created};
use crate::areas::category::category;
use crate::areas::notes::{self, NewNote, Note, NoteChange, NoteGroup, Source};
use crate::base::{Caller, Result, Scope, non_blank};
use crate::{service::Jfyi, similarity::Similarity};

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/profile/notes" => list_notes, "Notes, newest first";
        post "/profile/notes" => create_note, "Add a note";
        get "/profile/notes/groups" => list_note_groups, "Notes in no rule, by similarity";
        put "/profile/notes/{id}" => update_note, "Change the fields given";
        delete "/profile/notes/{id}" => delete_note, "Delete a note";
    }
}

#[derive(Deserialize, JsonSchema)]
struct NoteFilter {
    category: Option<String>,
    /// Puts the notes that are most like this text first.
    similar_to: Option<String>,
}

async fn list_notes(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(filter): QueryString<NoteFilter>,
) -> Result<Json<Vec<Note>>> {
    let mut notes = jfyi.read(move |db| notes::list(db, user)).await?;
    if let Some(wanted) = non_blank(&filter.category).map(category).transpose()? {
        notes.retain(|note| note.category == wanted);
    }
    if let Some(text) = non_blank(&filter.similar_to).map(str::to_owned) {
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

async fn list_note_groups(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
) -> Result<Json<Vec<NoteGroup>>> {
    let inbox = jfyi.read(move |db| notes::inbox(db, user)).await?;
    jfyi.compare(move |similarity| notes::group(inbox, similarity)).await.map(Json)
}

async fn create_note(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    JsonBody(note): JsonBody<NewNote>,
) -> Result<Created<Note>> {
    let source = match caller.scope {
        Scope::Agent => Source::Agent,
        Scope::Owner => Source::Manual,
    };
    jfyi.write_synced(move |db| notes::create(db, caller.user, note, source)).await.map(Created)
}

async fn update_note(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(change): JsonBody<NoteChange>,
) -> Result<Json<Note>> {
    jfyi.write_synced(move |db| notes::update(db, user, id, change)).await.map(Json)
}

async fn delete_note(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
) -> Result<NoContent> {
    jfyi.write_synced(move |db| notes::delete(db, user, id)).await?;
    Ok(NoContent)
}
