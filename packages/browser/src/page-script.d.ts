declare module '*?page-script' {
  const source: string;
  export default source;
}

declare module '*?thread-script' {
  const source: string;
  export default source;
}
