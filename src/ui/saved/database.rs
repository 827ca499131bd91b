//! Runs storage jobs on IndexedDB: a header under the item's id, and its chunks under `[id, n]`.

use std::cell::RefCell;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::IdbTransactionMode::{self, Readonly, Readwrite};
use web_sys::{DomException, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

use crate::state::document::Document;
use crate::state::saved::{
    DocumentDecoder, DocumentHeader, ItemId, LoadError, encode_record_batches,
};
use crate::state::workspace::{
    JobOutcome, RemoveRequest, StorageError, StorageJob, WriteMode, WriteRequest,
};

const DATABASE_NAME: &str = "mse-lab";
const STORE_NAMES: [&str; 2] = ["heads", "pieces"];
/// Timeout for `open`: in Safari the request sometimes never completes.
const OPEN_TIMEOUT_MS: u32 = 2_000;

/// Keeps the connection open, so that a write can start immediately before the page unloads.
#[derive(Default)]
pub struct Database(RefCell<Option<(IdbDatabase, EventListener)>>);

struct Transaction {
    inner: IdbTransaction,
    headers: IdbObjectStore,
    chunks: IdbObjectStore,
}

async fn await_request_with_timeout(
    request: &IdbRequest,
    timeout_ms: Option<u32>,
) -> Result<JsValue, JsValue> {
    let mut _timer = None;
    let promise = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
        _timer = timeout_ms.map(|ms| Timeout::new(ms, move || drop(reject.call0(&JsValue::NULL))));
    });
    match JsFuture::from(promise).await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}

async fn await_request(request: &IdbRequest) -> Result<JsValue, JsValue> {
    await_request_with_timeout(request, None).await
}

fn to_header_key(id: ItemId) -> JsValue {
    (id as f64).into()
}

fn to_chunk_key(id: ItemId, index: u32) -> JsValue {
    Array::of2(&to_header_key(id), &index.into()).into()
}

fn to_bytes(value: JsValue) -> Option<Vec<u8>> {
    Some(value.dyn_into::<Uint8Array>().ok()?.to_vec())
}

impl Database {
    pub async fn run_job(&self, job: &StorageJob) -> JobOutcome {
        self.try_run_job(job).await.unwrap_or_else(|error| {
            // The connection may be what failed.
            if let Some((connection, _)) = self.0.take() {
                connection.close();
            }
            match error.dyn_ref::<DomException>().map(DomException::name).as_deref() {
                Some("QuotaExceededError") => JobOutcome::Failed(StorageError::QuotaExceeded),
                _ => JobOutcome::Failed(StorageError::Blocked),
            }
        })
    }

    async fn try_run_job(&self, job: &StorageJob) -> Result<JobOutcome, JsValue> {
        Ok(match job {
            StorageJob::List => {
                JobOutcome::Listed(self.begin_transaction(Readonly).await?.list_headers().await?)
            }
            StorageJob::Read(id) => {
                JobOutcome::Read(self.begin_transaction(Readonly).await?.read_document(*id).await?)
            }
            StorageJob::Write(write) => {
                let transaction = self.begin_transaction(Readwrite).await?;
                JobOutcome::Written(
                    transaction.commit(transaction.write_document(write).await).await?,
                )
            }
            StorageJob::Remove(removal) => {
                let transaction = self.begin_transaction(Readwrite).await?;
                transaction.commit(transaction.remove_document(removal).await).await?;
                JobOutcome::Removed
            }
        })
    }

    async fn connect(&self) -> Result<IdbDatabase, JsValue> {
        if let Some((connection, _)) = &*self.0.borrow() {
            return Ok(connection.clone());
        }
        let open_request = window().indexed_db()?.ok_or(JsValue::NULL)?.open(DATABASE_NAME)?;
        let request = open_request.clone();
        // The listener must outlive a timeout, or the database would be created without stores.
        EventListener::once(&open_request, "upgradeneeded", move |_| {
            if let Ok(database) = request.result().map(IdbDatabase::unchecked_from_js) {
                let _ = STORE_NAMES.map(|name| database.create_object_store(name));
            }
        })
        .forget();
        let connection = await_request_with_timeout(&open_request, Some(OPEN_TIMEOUT_MS)).await?;
        let connection = IdbDatabase::unchecked_from_js(connection);
        let handle = connection.clone();
        // An open connection would block clearing the site's data.
        let on_change = EventListener::new(&connection, "versionchange", move |_| handle.close());
        self.0.replace(Some((connection.clone(), on_change)));
        Ok(connection)
    }

    async fn begin_transaction(&self, mode: IdbTransactionMode) -> Result<Transaction, JsValue> {
        let names = Array::of2(&STORE_NAMES[0].into(), &STORE_NAMES[1].into());
        let inner = (self.connect().await?).transaction_with_str_sequence_and_mode(&names, mode)?;
        Ok(Transaction {
            headers: inner.object_store(STORE_NAMES[0])?,
            chunks: inner.object_store(STORE_NAMES[1])?,
            inner,
        })
    }
}

impl Transaction {
    async fn read_header(&self, id: ItemId) -> Result<Option<Vec<u8>>, JsValue> {
        Ok(to_bytes(await_request(&self.headers.get(&to_header_key(id))?).await?))
    }

    async fn list_headers(&self) -> Result<Vec<(ItemId, Vec<u8>)>, JsValue> {
        let ids: Array = await_request(&self.headers.get_all_keys()?).await?.unchecked_into();
        let headers: Array = await_request(&self.headers.get_all()?).await?.unchecked_into();
        let record =
            |(id, header): (JsValue, JsValue)| Some((id.as_f64()? as ItemId, to_bytes(header)?));
        Ok(ids.iter().zip(headers.iter()).filter_map(record).collect())
    }

    async fn read_document(
        &self,
        id: ItemId,
    ) -> Result<Result<Box<(DocumentHeader, Document)>, LoadError>, JsValue> {
        let header = self.read_header(id).await?.ok_or(LoadError::NotFound);
        let header = match header.and_then(|bytes| DocumentHeader::from_record(&bytes)) {
            Ok(header) => header,
            Err(error) => return Ok(Err(error)),
        };
        let mut decoder = DocumentDecoder::new(header.clone());
        for index in 0.. {
            let batch = await_request(&self.chunks.get(&to_chunk_key(id, index))?).await?;
            match to_bytes(batch).map(|batch| decoder.decode_batch(&batch)) {
                Some(Ok(())) => {}
                Some(Err(error)) => return Ok(Err(error)),
                None => break,
            }
        }
        Ok(decoder.finish().map(|document| Box::new((header, document))))
    }

    async fn write_document(&self, write: &WriteRequest) -> Result<WriteMode, JsValue> {
        let (id, mode) =
            (write.id, write.select_mode(self.read_header(write.id).await?.as_deref()));
        if mode == WriteMode::Full {
            self.delete_records(id)?;
            for (batch, index) in encode_record_batches(&write.document).zip(0..) {
                let batch = Uint8Array::from(&batch[..]);
                // Awaiting each chunk yields to the event loop.
                await_request(&self.chunks.put_with_key(&batch, &to_chunk_key(id, index))?).await?;
            }
        }
        if mode != WriteMode::Skip {
            let header = Uint8Array::from(&write.header.to_record()[..]);
            self.headers.put_with_key(&header, &to_header_key(id))?;
        }
        Ok(mode)
    }

    async fn remove_document(&self, removal: &RemoveRequest) -> Result<(), JsValue> {
        match self.read_header(removal.id).await? {
            Some(header) if !removal.applies_to(&header) => Ok(()),
            _ => self.delete_records(removal.id),
        }
    }

    fn delete_records(&self, id: ItemId) -> Result<(), JsValue> {
        let key_range = IdbKeyRange::bound(&to_chunk_key(id, 0), &to_chunk_key(id, u32::MAX))?;
        self.chunks.delete(&key_range)?;
        self.headers.delete(&to_header_key(id)).map(drop)
    }

    /// Awaits the commit, or aborts if `result` is an error. A failure leaves the record unchanged.
    async fn commit<T>(&self, result: Result<T, JsValue>) -> Result<T, JsValue> {
        if result.is_err() {
            let _ = self.inner.abort();
            return result;
        }
        let completion = Promise::new(&mut |resolve, reject| {
            self.inner.set_oncomplete(Some(&resolve));
            self.inner.set_onabort(Some(&reject));
        });
        match JsFuture::from(completion).await {
            Ok(_) => result,
            Err(_) => Err(self.inner.error().into()),
        }
    }
}

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// Throws where `navigator.storage` is missing, as it is over plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    async fn persist() -> Result<JsValue, JsValue>;
}

/// Asks the browser not to evict the site's storage. A refusal leaves it best-effort, as before.
pub async fn request_persistent_storage() {
    let _ = persist().await;
}
