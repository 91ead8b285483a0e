export interface AssetRoutes {}
