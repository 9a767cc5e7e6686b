export function Logo() {
  return (
    <span className="logo">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect width="32" height="32" rx="8" fill="#0b6e61" />
        <path d="M7 7h18v6H13v12H7z" fill="#fff" />
        <path d="M13 13h6v6h-6z" fill="#8fe3cf" />
        <path d="M19 19h6v6h-6z" fill="#ffc66b" />
      </svg>
      FFS
    </span>
  );
}
