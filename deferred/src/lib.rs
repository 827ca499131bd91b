//! `#[deferred]`, the synchronous counterpart of `#[wasm_split]`. See docs/architecture.md.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proc_macro::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, ItemFn, parse_macro_input, parse_quote};

/// With the feature `split`, moves the function's body to the wasm chunk `deferred`, with all code
/// that only it reaches. A call before that chunk has loaded traps.
///
/// The function must not be generic or `async`. An associated function must have `self` or `Self`
/// in its signature.
#[proc_macro_attribute]
pub fn deferred(_: TokenStream, item: TokenStream) -> TokenStream {
    if !cfg!(feature = "split") {
        return item;
    }
    let mut function = parse_macro_input!(item as ItemFn);
    let (name, span) = (function.sig.ident.clone(), Span::call_site());
    let (body_name, getter_name) = (format_ident!("{name}_body"), format_ident!("{name}_address"));
    let (mut body_signature, body) = (function.sig.clone(), function.block.clone());
    body_signature.ident = body_name.clone();

    let is_associated = function.sig.receiver().is_some()
        || function.sig.to_token_stream().to_string().contains("Self");
    let body_path = if is_associated { quote!(Self::#body_name) } else { quote!(#body_name) };
    let mut arguments = Vec::new();
    for (index, input) in function.sig.inputs.iter_mut().enumerate() {
        let argument = format_ident!("argument_{index}");
        arguments.push(match input {
            FnArg::Receiver(_) => quote!(self),
            FnArg::Typed(typed) => {
                *typed.pat = parse_quote!(#argument);
                quote!(#argument)
            }
        });
    }
    let inferred_types = arguments.iter().map(|_| quote!(_));

    // wasm-split-cli pairs an import with an export by these names.
    let id = BuildHasherDefault::<DefaultHasher>::default().hash_one((span.file(), span.line()));
    let [import_name, export_name] = ["import", "export"]
        .map(|kind| format!("__wasm_split_00deferred00_{kind}_{id:032x}_{name}"));
    function.block = parse_quote!({
        #[link(wasm_import_module = "__wasm_split_placeholder__")]
        unsafe extern "C" {
            #[link_name = #import_name]
            safe fn get_address() -> *const ();
        }
        // SAFETY: the address is that of a function with this function's signature.
        let body: fn(#(#inferred_types),*) -> _ = unsafe { ::core::mem::transmute(get_address()) };
        body(#(#arguments),*)
    });
    quote! {
        #function

        #body_signature #body

        #[unsafe(export_name = #export_name)]
        extern "C" fn #getter_name() -> *const () {
            #body_path as *const ()
        }
    }
    .into()
}
