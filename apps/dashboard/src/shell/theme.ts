const KEY = 'hookline.theme';
const { dataset } = document.documentElement;

dataset.theme = localStorage.getItem(KEY) ?? '';

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
  localStorage.setItem(KEY, (dataset.theme = other === system ? '' : other));
}
